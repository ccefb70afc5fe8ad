// The functions of `events` that take either an emitter or an event target.
const { invalidArgType } = internalBinding('errors');
const { defaultMaxListeners, setDefaultMaxListeners } = internalBinding('events');
const { checkNumber } = internalBinding('validate');

/** @param {object} target @param {string} name what to call it in the error */
function registryOf(target, name) {
  const registry = internalBinding('event_target').findRegistry(target);
  if (!registry) throw invalidArgType(name, ['EventEmitter', 'EventTarget'], target);
  return registry;
}

/** @param {Partial<Emitter>} source @param {string} type */
function getEventListeners(source, type) {
  if (typeof source?.listeners === 'function') return source.listeners(type);
  return registryOf(source, 'emitter').callbacks(type);
}

/** @param {Partial<Emitter>} source @param {string} type */
function listenerCount(source, type) {
  if (typeof source?.listenerCount === 'function') return source.listenerCount(type);
  return registryOf(source, 'emitter').callbacks(type).length;
}

/** @param {Partial<Emitter>} source */
function getMaxListeners(source) {
  if (typeof source?.getMaxListeners === 'function') return source.getMaxListeners();
  return registryOf(source, 'emitter').limit();
}

/** @param {number} limit @param {...Partial<Emitter>} sources with none, the default changes */
function setMaxListeners(limit = defaultMaxListeners(), ...sources) {
  checkNumber(limit, 'setMaxListeners', 0);
  if (sources.length === 0) setDefaultMaxListeners(limit);
  for (const source of sources) {
    if (typeof source?.setMaxListeners === 'function') source.setMaxListeners(limit);
    else registryOf(source, 'eventTargets').setLimit(limit);
  }
}

module.exports = {
  addAbortListener: require('internal/events/abort-listener'),
  getEventListeners,
  getMaxListeners,
  listenerCount,
  setMaxListeners,
};
