const { abortError } = internalBinding('errors');
const { destroy } = require('internal/stream/destroy');
const Duplex = require('internal/stream/duplex');

/** A duplex stream that writes to one stream and reads from another. */
class Bridge extends Duplex {
  /** The callback of a `_write` that waits for `drain`. @type {Function | undefined} */
  #writing;
  /** The callback of a `_final` that waits for `inputDone`. @type {Function | undefined} */
  #ending;
  /** The callback of a `_destroy` that waits for the inner streams. @type {Function | undefined} */
  #closing;
  /** The output had too little for the last `_read`. */
  #hungry = false;
  #innerIsDone = false;

  /**
   * @param {Writable | undefined} input takes what is written, if anything can be
   * @param {Readable | undefined} output gives what is read, if anything can be
   * @param {{ writableObjectMode?: boolean }} [inputMode]
   * @param {{ readableObjectMode?: boolean }} [outputMode]
   */
  constructor(input, output, inputMode = input, outputMode = output) {
    super({
      writable: Boolean(input),
      readable: Boolean(output),
      writableObjectMode: Boolean(inputMode?.writableObjectMode),
      readableObjectMode: Boolean(outputMode?.readableObjectMode),
    });
    if (input) this.#writeTo(input);
  }

  /** @param {Writable} input */
  #writeTo(input) {
    input.on('drain', () => {
      const done = this.#writing;
      this.#writing = undefined;
      done?.();
    });
    /** @type {Duplex['_write']} */
    this._write = (chunk, encoding, done) => {
      if (input.write(chunk, encoding)) done();
      else this.#writing = done;
    };
    this._final = (/** @type {Done} */ done) => {
      input.end();
      this.#ending = done;
    };
  }

  /** Reads from the output only when asked for data. @param {Readable} output */
  pullFrom(output) {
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

  /** Lets the output flow until this stream is full. @param {Readable} output */
  flowFrom(output) {
    output.on('data', (chunk) => this.push(chunk) || output.pause());
    output.on('end', () => this.push(null));
    this._read = () => output.resume();
  }

  /** Reports that everything written has been dealt with. */
  inputDone() {
    const done = this.#ending;
    this.#ending = undefined;
    done?.();
  }

  /**
   * Makes `destroy` pass its error to `streams` and wait for `innerDone`.
   * @param {(AnyStream | undefined)[]} streams
   */
  owns(streams) {
    this._destroy = (/** @type {Error | null} */ error, /** @type {Done} */ done) => {
      this.#writing = this.#ending = undefined;
      this.#hungry = false;
      if (this.#innerIsDone) return done(error);
      this.#closing = done;
      error ||= abortError();
      streams.forEach((stream) => destroy(stream, error));
    };
  }

  /** Reports that the inner streams have finished or failed. @param {unknown} error */
  innerDone(error) {
    const closing = this.#closing;
    this.#closing = undefined;
    this.#innerIsDone = true;
    if (closing) closing(error);
    else if (error) this.destroy(error);
  }
}

module.exports = Bridge;
