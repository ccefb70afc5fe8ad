// A worker's standard streams, as its parent sees them.
const binding = internalBinding('worker');
const { postBytes, serve } = require('internal/worker/link');

/** Where one of a worker's outputs arrives. Its stream is made only for a program that asks for it. */
class Outlet {
  /** @type {Readable | undefined} */
  #stream;
  #hasEnded = false;
  /** The worker holds a write back until it is told that there is room. */
  #isAwaited = false;
  #fd;
  #isCaptured;
  #control;

  /**
   * @param {1 | 2} fd @param {number} control the port that leads to the worker
   * @param {boolean} isCaptured whether the output stays off the parent's own
   */
  constructor(fd, control, isCaptured) {
    this.#fd = fd;
    this.#control = control;
    this.#isCaptured = isCaptured;
  }

  get stream() {
    if (this.#stream) return this.#stream;
    const Readable = require('internal/stream/readable');
    this.#stream = new Readable({ read: () => this.#isCaptured && this.#makeRoom() });
    if (!this.#isCaptured) this.#stream.resume();
    if (this.#hasEnded) this.#stream.push(null);
    return this.#stream;
  }

  #makeRoom() {
    if (this.#isAwaited) binding.post(this.#control, ['room', this.#fd]);
    this.#isAwaited = false;
  }

  /** @param {string | Uint8Array} chunk @param {boolean} isAwaited */
  receive(chunk, isAwaited) {
    this.#isAwaited ||= isAwaited;
    if (this.#isCaptured) return void (this.stream.push(chunk) && this.#makeRoom());
    this.#stream?.push(chunk);
    if (typeof chunk === 'string') return binding.print(this.#fd, chunk);
    const own = this.#fd === 1 ? process.stdout : process.stderr;
    own.write(chunk, isAwaited ? () => this.#makeRoom() : undefined);
  }

  end() {
    if (!this.#hasEnded) this.#stream?.push(null);
    this.#hasEnded = true;
  }
}

/** Each write waits until the worker has taken it. @param {number} port */
function openInput(port) {
  const Writable = require('internal/stream/writable');
  /** @type {Done} */
  let whenTaken;
  serve(port, { taken: () => whenTaken() });
  return new Writable({
    write(/** @type {Buffer} */ chunk, /** @type {string} */ _, /** @type {Done} */ callback) {
      whenTaken = callback;
      postBytes(port, 'input', chunk);
    },
    final(/** @type {Done} */ callback) {
      binding.post(port, ['input', null]);
      callback();
    },
  });
}

module.exports = { Outlet, openInput };
