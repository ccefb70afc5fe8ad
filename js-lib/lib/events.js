const binding = internalBinding('events');
const { checkBoolean, checkNumber } = internalBinding('validate');
const inherit = require('internal/shared/inherit');

/**
 * Written in JavaScript because Boa gives a native constructor no `this` in `EventEmitter.call(this)`.
 * @this {Emitter} @param {object} [options] @returns {void}
 */
function EventEmitter(options) {
  statics.init.call(this, options);
}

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

const statics = Object.assign(inherit(EventEmitter), {
  EventEmitter,
  init: binding.init,
  usingDomains: false,
  errorMonitor: binding.errorMonitor,
  captureRejectionSymbol: Symbol.for('nodejs.rejection'),
});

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

module.exports = statics;
