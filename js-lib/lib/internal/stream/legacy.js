const EventEmitter = require('events');

/** @type {OpenClass} */
const Stream = /** @type {any} */ (function (/** @type {object} */ options) {
  EventEmitter.call(this, options);
});

Object.setPrototypeOf(Stream.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Stream, EventEmitter);
lazy.functions(Stream.prototype, 'internal/stream/legacy-methods', ['pipe', 'eventNames']);

module.exports = Stream;
