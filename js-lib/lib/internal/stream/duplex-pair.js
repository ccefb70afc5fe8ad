const Duplex = require('internal/stream/duplex');

/** What is written to one end is read from the other, and acknowledged when that end asks for more. */
class DuplexSide extends Duplex {
  /** @type {DuplexSide} */
  #peer = this;
  /** @type {Function | undefined} */
  #acknowledge;

  /** @param {object} [options] @returns {[DuplexSide, DuplexSide]} */
  static pair(options) {
    const near = new DuplexSide(options);
    const far = new DuplexSide(options);
    near.#peer = far;
    far.#peer = near;
    return [near, far];
  }

  _read() {
    const acknowledge = this.#acknowledge;
    this.#acknowledge = undefined;
    acknowledge?.();
  }

  /** @param {Buffer | string} chunk @param {string} _encoding @param {Function} done */
  _write(chunk, _encoding, done) {
    // An empty chunk leads to no `_read`.
    if (chunk.length === 0) return process.nextTick(done);
    this.#peer.push(chunk);
    this.#peer.#acknowledge = done;
  }

  /** @param {Function} done */
  _final(done) {
    this.#peer.on('end', done);
    this.#peer.push(null);
  }

  /**
   * The other end hears of it as the end of its data, or after an error by closing too.
   * @param {unknown} error
   * @param {Function} done
   */
  _destroy(error, done) {
    const peer = this.#peer;
    if (!peer.destroyed) {
      process.nextTick(() => {
        if (error) peer.destroy();
        else if (!peer.destroyed) peer.push(null);
      });
    }
    done(error);
  }
}

module.exports = { duplexPair: DuplexSide.pair };
