const { abortError } = internalBinding('errors');
const { destroy } = require('internal/stream/destroy');
const Duplex = require('internal/stream/duplex');

/** A duplex stream that writes to one stream and reads from another. */
class Bridge extends Duplex {
  /** The callback of the `_write` or `_final` that is waiting. @type {Function | undefined} */
  #writing;
  /** The callback of a `_destroy` that waits for the inner streams. @type {Function | undefined} */
  #closing;
  /** The output had too little for the last `_read`. */
  #hungry = false;
  #innerIsDone = false;

  /**
   * @param {AnyStream | undefined} input takes what is written, if anything can be
   * @param {AnyStream | undefined} output gives what is read, if anything can be
   */
  constructor(input, output) {
    super({
      writable: Boolean(input),
      readable: Boolean(output),
      writableObjectMode: Boolean(input?.writableObjectMode),
      readableObjectMode: Boolean(output?.readableObjectMode),
    });
    if (input) this.#writeTo(input);
    if (output) this.#readFrom(output);
  }

  /** @param {AnyStream} input */
  #writeTo(input) {
    input.on('drain', () => this.acknowledge());
    this._write = (/** @type {unknown} */ chunk, /** @type {string} */ encoding, /** @type {Function} */ done) => {
      if (input.write(chunk, encoding)) done();
      else this.#writing = done;
    };
    this._final = (/** @type {Function} */ done) => {
      input.end();
      this.#writing = done;
    };
  }

  /** @param {AnyStream} output */
  #readFrom(output) {
    const drain = () => {
      this.#hungry = false;
      for (let chunk; (chunk = output.read()) !== null; ) {
        if (!this.push(chunk)) return;
      }
      this.#hungry = true;
    };
    output.on('readable', () => this.#hungry && drain());
    output.on('end', () => this.push(null));
    this._read = drain;
  }

  /** Lets the waiting write, or the end, go through. */
  acknowledge() {
    const done = this.#writing;
    this.#writing = undefined;
    done?.();
  }

  /**
   * Makes `destroy` pass its error to `streams` and wait for `innerDone`.
   * @param {(AnyStream | undefined)[]} streams
   */
  owns(streams) {
    this._destroy = (/** @type {unknown} */ error, /** @type {Function} */ done) => {
      this.#writing = undefined;
      this.#hungry = false;
      if (this.#innerIsDone) return done(error);
      this.#closing = done;
      error ||= abortError();
      streams.forEach((stream) => destroy(stream, error));
    };
  }

  /**
   * Reports that the inner streams have finished or failed.
   * @param {unknown} error
   */
  innerDone(error) {
    const closing = this.#closing;
    this.#closing = undefined;
    this.#innerIsDone = true;
    if (closing) closing(error);
    else if (error) this.destroy(error);
  }
}

module.exports = Bridge;
