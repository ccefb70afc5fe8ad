// A response's body as it arrives. What nobody reads stays with the sender.

/** How much is taken in before anybody asks for it. */
const READ_AHEAD = 65536;

/** @implements {BodySink} */
class Download {
  /** @type {Uint8Array[]} */
  #chunks = [];
  #size = 0;
  #hasEnded = false;
  #isAbandoned = false;
  /** @type {{ error: unknown } | undefined} */
  #failure;
  /** Set while the whole body is being waited for. @type {PromiseWithResolvers<Uint8Array[]> | undefined} */
  #whole;
  /** @type {ByteOutlet | undefined} */
  #outlet;
  #flow;
  #signal;

  /** @param {Flow} flow @param {AbortSignal} [signal] spoils the body even when all of it has arrived */
  constructor(flow, signal) {
    this.#flow = flow;
    this.#signal = signal;
  }

  /** @param {Uint8Array} chunk */
  push(chunk) {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#outlet?.waiting) this.#deliver();
    return this.#whole !== undefined || this.#size < READ_AHEAD;
  }

  end() {
    this.#hasEnded = true;
    if (this.#whole) process.nextTick(this.#whole.resolve, this.#chunks);
    else if (this.#outlet?.waiting) this.#close();
  }

  /** @param {unknown} error */
  fail(error) {
    this.#failure ??= { error };
    this.#chunks = [];
    this.#whole?.reject(error);
    this.#outlet?.fail(error);
  }

  /** @returns {boolean} */
  #hasFailed() {
    if (this.#signal?.aborted && !this.#failure) this.fail(this.#signal.reason);
    return this.#failure !== undefined;
  }

  /** Every chunk, each in memory of its own. As in Node, they come no sooner than a tick from now. */
  collect() {
    if (this.#hasFailed()) return Promise.reject(this.#failure?.error);
    this.#whole = Promise.withResolvers();
    if (this.#hasEnded) this.end();
    else this.#flow.resume();
    return this.#whole.promise;
  }

  open() {
    const pull = () => {
      if (this.#hasFailed()) return;
      if (this.#size > 0) this.#deliver();
      else if (this.#hasEnded) this.#close();
      else this.#flow.resume();
    };
    const cancel = (/** @type {unknown} */ reason) => {
      this.#chunks = [];
      this.#flow.abort(reason);
    };
    this.#outlet = new (require('internal/web/streams/byte-outlet').ByteOutlet)({ pull, cancel });
    if (this.#hasFailed()) this.#outlet.fail(this.#failure?.error);
    return this.#outlet.start();
  }

  #deliver() {
    const outlet = this.#outlet;
    const chunks = this.#chunks;
    if (!outlet) return;
    this.#chunks = [];
    this.#size = 0;
    chunks.forEach((chunk) => outlet.enqueue(chunk));
    if (this.#hasEnded) this.#close();
  }

  /** As in Node, the end of the stream takes a tick. */
  #close() {
    process.nextTick(() => this.#outlet?.end());
  }

  /** For `minode doctor`: whether it keeps a connection that nobody has asked it to read. @returns {Health} */
  examine() {
    if (this.#isAbandoned) return { trouble: 'body unread', name: 'fetch', isLost: true };
    if (this.#whole || this.#outlet || this.#hasEnded || this.#hasFailed()) return 'over';
    return this.#size < READ_AHEAD ? 'well' : { trouble: 'body unread', name: 'fetch' };
  }

  /** The response has been collected as garbage. Unless somebody reads the body, its connection would stay open. */
  abandon() {
    if (this.#whole || this.#outlet) return;
    this.#isAbandoned = !this.#hasEnded && !this.#failure;
    this.#flow.abort(undefined);
  }
}

module.exports = { Download };
