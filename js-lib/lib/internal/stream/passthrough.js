const Transform = require('internal/stream/transform');

/** @type {OpenClass} */
const PassThrough = /** @type {any} */ (function (/** @type {object} */ options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
});

Object.setPrototypeOf(PassThrough, Transform);
Object.setPrototypeOf(PassThrough.prototype, Transform.prototype);
internalBinding('stream').definePassThrough(PassThrough.prototype);

module.exports = PassThrough;
