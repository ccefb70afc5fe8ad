// `createHook`, and what the host's tasks look like to it.
const binding = internalBinding('async_context');
const { nodeError } = internalBinding('errors');
const promises = require('internal/async-hooks/promises');
const { scope } = require('internal/async-hooks/scope');

/** @typedef {'init' | 'before' | 'after' | 'destroy' | 'promiseResolve'} Moment @typedef {Partial<Record<Moment, Function>>} Callbacks */

/** Node's name for the resource behind a task, by the task's label. @type {Record<string, string>} */
const TYPES = {
  'child.stdio': 'PIPEWRAP',
  'child_process.spawn': 'PROCESSWRAP',
  connection: 'TCPWRAP',
  'dgram.createSocket': 'UDPWRAP',
  'dns.resolve': 'QUERYWRAP',
  'fs.watch': 'FSEVENTWRAP',
  microtask: 'Microtask',
  'net.connect': 'TCPWRAP',
  'net.listen': 'TCPSERVERWRAP',
  'new Worker': 'WORKER',
  "port.on('message')": 'MESSAGEPORT',
  'process.nextTick': 'TickObject',
  'process.on(signal)': 'SIGNALWRAP',
  queueMicrotask: 'Microtask',
  setImmediate: 'Immediate',
  setInterval: 'Timeout',
  setTimeout: 'Timeout',
  'socket.connect': 'TCPCONNECTWRAP',
  'socket.end': 'SHUTDOWNWRAP',
  'socket.send': 'UDPSENDWRAP',
  'socket.write': 'WRITEWRAP',
  tick: 'TickObject',
  'tls.TLSSocket': 'TLSWRAP',
};
/** These call back once, as does every call that goes to the pool. */
const SINGLE_USE = new Set(['Immediate', 'Microtask', 'TickObject']);

/** Replaced, never changed, so that a hook that enables another does not disturb the round. @type {AsyncHook[]} */
let enabled = [];
/** @type {WeakMap<AsyncHook, Callbacks & { tracksPromises: boolean }>} */
const callbacksOf = new WeakMap();
/** The ids whose `destroy` waits for the next check phase. @type {number[]} */
const ended = [];
const collected = new FinalizationRegistry(queueDestroy);

/** @param {Moment} moment */
const isHeard = (moment) => enabled.some((hook) => callbacksOf.get(hook)?.[moment]);

/**
 * A hook that throws ends the process, whatever listens for uncaught errors.
 * @param {Moment} moment @param {unknown[]} args
 */
function emit(moment, ...args) {
  try {
    for (const hook of enabled) callbacksOf.get(hook)?.[moment]?.apply(hook, args);
  } catch (error) {
    const { stack } = Object(error);
    const shown = typeof stack === 'string' ? stack : `Error: ${internalBinding('inspect').inspect(error)}`;
    internalBinding('process').writeError(`${shown}\n`);
    process.exit(1);
  }
}

/** @param {number} id */
function queueDestroy(id) {
  if (!isHeard('destroy') || ended.push(id) > 1) return;
  // This immediate is not the program's, so it gets no record.
  binding.track(observer, false);
  internalBinding('timers').setImmediate(reportEnded);
  binding.track(observer, true);
}

function reportEnded() {
  for (let index = 0; index < ended.length; index++) emit('destroy', ended[index]);
  ended.length = 0;
}

/** @param {AsyncRecord} record @param {string} type @param {boolean} endsWhenCollected */
function announce(record, type, endsWhenCollected) {
  if (type === '' && enabled.length > 0) throw nodeError('ERR_ASYNC_TYPE', type);
  if (endsWhenCollected && isHeard('destroy')) collected.register(record, record.id, record);
  emit('init', record.id, type, record.trigger, record.resource);
}

/** @param {AsyncRecord} record */
function destroy(record) {
  if (record.isDestroyed) return;
  record.isDestroyed = true;
  collected.unregister(record);
  queueDestroy(record.id);
}

/** @param {string} label @param {string} request Node's name for a call that goes to the pool, if it has one */
function poolType(label, request) {
  if (request !== '') return request.toUpperCase();
  const [family, name = ''] = label.split(/[. ]/);
  return family === 'crypto' ? `${name.toUpperCase()}REQUEST` : family.toUpperCase();
}

/** @type {AsyncObserver} */
const observer = {
  created(record, id, label, about) {
    const isOnPool = typeof about === 'string';
    const type = isOnPool ? poolType(label, about) : (TYPES[label] ?? label.toUpperCase());
    const resource = typeof about === 'object' ? about : {};
    Object.assign(record, { id, type, trigger: scope.id(), resource, isSingleUse: isOnPool || SINGLE_USE.has(type) });
    announce(record, type, true);
  },
  entered(record) {
    // In Node, `destroy` comes ahead of the program's immediates.
    if (record.type === 'Immediate') reportEnded();
    scope.enter(record);
    if (record.type === 'PROMISE') promises.tellOfHandler('entered', record);
  },
  left(record) {
    if (record.type === 'PROMISE') promises.tellOfHandler('left', record);
    scope.leave(record);
    if (record.isSingleUse || Reflect.get(record.resource, '_destroyed') === true) destroy(record);
  },
  cancelled: destroy,
};

/** @type {PromiseListener} */
const promiseListener = {
  made: (record) => announce(record, 'PROMISE', true),
  resolved: (record) => emit('promiseResolve', record.id),
};

/** @param {AsyncHook[]} hooks */
function setEnabled(hooks) {
  enabled = hooks;
  promises.listen(promiseListener, hooks.some((hook) => callbacksOf.get(hook)?.tracksPromises));
  if (hooks.length === 0 || scope.current()) return;
  // The running callback gets its `after`, although it had no `before`.
  const record = { id: scope.id(), trigger: 0, resource: TOP_LEVEL };
  if (binding.adopt(record)) scope.resume(record);
}

class AsyncHook {
  /** @param {Callbacks & { trackPromises?: unknown }} given */
  constructor({ init, before, after, destroy, promiseResolve, trackPromises = true }) {
    for (const [name, callback] of Object.entries({ init, before, after, destroy, promiseResolve })) {
      if (callback !== undefined && typeof callback !== 'function') throw nodeError('ERR_ASYNC_CALLBACK', name);
    }
    const tracksPromises = internalBinding('validate').checkBoolean(trackPromises, 'trackPromises');
    callbacksOf.set(this, { init, before, after, destroy, promiseResolve, tracksPromises });
  }

  enable() {
    if (!enabled.includes(this)) setEnabled([...enabled, this]);
    return this;
  }

  disable() {
    setEnabled(enabled.filter((hook) => hook !== this));
    return this;
  }
}

const TOP_LEVEL = {};

// Loading this file is the sign that a program wants to know its resources.
scope.hooks = { announce, destroy, emit };
binding.track(observer, true);

module.exports = {
  createHook: (/** @type {Callbacks} */ callbacks) => new AsyncHook(callbacks),
  executionAsyncResource: () => scope.current()?.resource ?? TOP_LEVEL,
  triggerAsyncId: () => scope.current()?.trigger ?? 0,
};
