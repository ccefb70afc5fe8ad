const inherit = require('internal/shared/inherit');
const Transform = require('internal/stream/transform');

/** @this {Transform} @param {object} [options] */
function PassThrough(options) {
  if (!(this instanceof PassThrough)) return Reflect.construct(PassThrough, [options]);
  Transform.call(this, options);
}

module.exports = inherit(PassThrough, Transform);
internalBinding('stream').definePassThrough(PassThrough.prototype);
