const Transform = require('internal/stream/transform');

/** @type {OpenClass} */
const PassThrough = /** @type {any} */ (function (/** @type {object} */ options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
});

Object.setPrototypeOf(PassThrough, Transform);
Object.setPrototypeOf(PassThrough.prototype, Transform.prototype);

/** @type {(chunk: unknown, encoding: string, done: Function) => void} */
PassThrough.prototype._transform = (chunk, _encoding, done) => done(null, chunk);

module.exports = PassThrough;
