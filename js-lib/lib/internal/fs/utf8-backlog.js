/** @typedef {{ parts: (string | Uint8Array)[], length: number, isSealed: boolean }} Batch */

/** What a `Utf8Stream` has yet to write, in batches of one system call each. Lengths are in bytes. */
class Backlog {
  length = 0;
  /** @type {Batch[]} */
  #batches = [];
  #largestBatch;

  /** @param {number} largestBatch Only a single piece of data can make one larger. */
  constructor(largestBatch) {
    this.#largestBatch = largestBatch;
  }

  /** The length of a batch, or 0 if there are not so many. @param {number} index */
  lengthOf(index) {
    return this.#batches[index]?.length ?? 0;
  }

  /** @param {string | ArrayBufferView} data */
  add(data) {
    const length = Buffer.byteLength(data);
    if (length === 0) return;
    const part = typeof data === 'string' ? data : new Uint8Array(data.buffer, data.byteOffset, length);
    const last = this.#batches.at(-1);
    if (last && !last.isSealed && last.length + length <= this.#largestBatch) {
      last.parts.push(part);
      last.length += length;
    } else {
      this.#batches.push({ parts: [part], length, isSealed: false });
    }
    this.length += length;
  }

  /** The arguments with which to write a batch. Nothing joins it any more. @param {number} index @returns {unknown[]} */
  seal(index) {
    const batch = this.#batches[index];
    batch.isSealed = true;
    return typeof batch.parts[0] === 'string' ? [batch.parts.join(''), 'utf8'] : [bytesOf(batch)];
  }

  /** Drops the first `count` bytes of a batch. @param {number} index @param {number} count */
  consume(index, count) {
    const batch = this.#batches[index];
    const taken = Math.min(count, batch.length);
    this.length -= taken;
    if (taken === batch.length) return void this.#batches.splice(index, 1);
    // A short write may have ended inside a character, so the rest is text only if it begins with a whole one.
    const rest = bytesOf(batch).subarray(taken);
    const staysText = typeof batch.parts[0] === 'string' && (rest[0] & 0xc0) !== 0x80;
    batch.parts = [staysText ? rest.toString() : rest];
    batch.length = rest.length;
  }
}

/** @param {Batch} batch */
function bytesOf({ parts }) {
  return Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : part)));
}

module.exports = { Backlog };
