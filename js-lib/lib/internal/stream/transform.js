const binding = internalBinding('stream');
const Duplex = require('internal/stream/duplex');

/** @type {OpenClass} */
const Transform = /** @type {any} */ (/** @this {AnyStream} */ function (/** @type {any} */ options) {
  if (!(this instanceof Transform)) return new Transform(options);
  // With nowhere to keep output, input is not kept either, unless that is asked for.
  if ((options?.highWaterMark ?? options?.readableHighWaterMark) === 0) {
    const writableHighWaterMark = options.writableHighWaterMark || 0;
    options = { ...options, highWaterMark: null, readableHighWaterMark: 0, writableHighWaterMark };
  }
  binding.initDuplex(this, options);
  // Output comes from writes, not from `_read`, so it can be emitted at once.
  this._readableState.sync = false;
  if (typeof options?.transform === 'function') this._transform = options.transform;
  if (typeof options?.flush === 'function') this._flush = options.flush;
  this.on('prefinish', flushAfterOwnFinal);
});

Object.setPrototypeOf(Transform, Duplex);
Object.setPrototypeOf(Transform.prototype, Duplex.prototype);
binding.defineTransform(Transform.prototype);
Transform.prototype._final = flush;

/**
 * Runs `_flush` and ends the output.
 * @this {AnyStream}
 * @param {(error?: unknown) => void} [done]
 */
function flush(done) {
  const finish = (/** @type {unknown} */ error, /** @type {unknown} */ lastChunk) => {
    if (error) return done ? done(error) : this.destroy(error);
    if (lastChunk != null) this.push(lastChunk);
    this.push(null);
    done?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(finish);
  else finish(null, null);
}

/** @this {AnyStream} */
function flushAfterOwnFinal() {
  if (this._final !== flush) flush.call(this);
}

module.exports = Transform;
