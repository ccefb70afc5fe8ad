const binding = internalBinding('events');
const { checkBoolean, checkNumber } = internalBinding('validate');

/**
 * Written in JavaScript because Boa gives a native constructor no `this` in `EventEmitter.call(this)`.
 * @type {OpenClass}
 */
const EventEmitter = /** @type {any} */ (function (/** @type {object} */ options) {
  EventEmitter.init.call(this, options);
});

Object.defineProperty(EventEmitter, 'prototype', { value: binding.prototype });
Object.defineProperty(binding.prototype, 'constructor', { value: EventEmitter, writable: true, configurable: true });

lazy.functions(EventEmitter, 'internal/events/waiting', ['once', 'on']);
lazy.functions(EventEmitter, 'internal/events/statics', [
  'addAbortListener',
  'getEventListeners',
  'getMaxListeners',
  'setMaxListeners',
  'listenerCount',
]);
lazy.values(EventEmitter, 'internal/events/async-resource', ['EventEmitterAsyncResource']);
EventEmitter.EventEmitter = EventEmitter;
EventEmitter.init = binding.init;
EventEmitter.usingDomains = false;
EventEmitter.errorMonitor = binding.errorMonitor;
EventEmitter.captureRejectionSymbol = Symbol.for('nodejs.rejection');

Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: binding.capturesByDefault,
    set(/** @type {boolean} */ on) {
      binding.captureByDefault(checkBoolean(on, 'EventEmitter.captureRejections'));
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: binding.defaultMaxListeners,
    set(/** @type {number} */ limit) {
      binding.setDefaultMaxListeners(checkNumber(limit, 'defaultMaxListeners', 0));
    },
  },
});

module.exports = EventEmitter;
