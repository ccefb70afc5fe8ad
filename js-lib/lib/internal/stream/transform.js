const binding = internalBinding('stream');
const inherit = require('internal/shared/inherit');
const Duplex = require('internal/stream/duplex');

/** @this {Transform} @param {StreamSetup<Transform>} [options] */
function Transform(options) {
  if (!(this instanceof Transform)) return Reflect.construct(Transform, [options]);
  // With nowhere to keep output, input is not kept either, unless that is asked for.
  if (options && (options.highWaterMark ?? options.readableHighWaterMark) === 0) {
    const writableHighWaterMark = options.writableHighWaterMark || 0;
    options = { ...options, highWaterMark: null, readableHighWaterMark: 0, writableHighWaterMark };
  }
  binding.initDuplex(this, options);
  // Output comes from writes, not from `_read`, so it can be emitted at once.
  this._readableState.sync = false;
  if (typeof options?.transform === 'function') this._transform = options.transform;
  if (typeof options?.flush === 'function') this._flush = options.flush;
  this.on('prefinish', flushAfterOwnFinal);
}

/** Runs `_flush` and ends the output. @this {Transform} @param {Done} [done] */
function flush(done) {
  /** @type {Transformed} */
  const finish = (error, lastChunk) => {
    if (error) return done ? done(error) : this.destroy(error);
    if (lastChunk != null) this.push(lastChunk);
    this.push(null);
    done?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(finish);
  else finish(null, null);
}

/** @this {Transform} */
function flushAfterOwnFinal() {
  if (this._final !== flush) flush.call(this);
}

module.exports = inherit(Transform, Duplex, { _final: flush });
binding.defineTransform(Transform.prototype);
