const EventEmitter = require('events');
const inherit = require('internal/shared/inherit');

/** @this {Stream} @param {object} [options] */
function Stream(options) {
  EventEmitter.call(this, options);
}

lazy.functions(Stream.prototype, 'internal/stream/legacy-methods', ['pipe', 'eventNames']);

module.exports = inherit(Stream, EventEmitter);
