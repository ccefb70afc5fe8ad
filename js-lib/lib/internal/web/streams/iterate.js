// `for await` over a ReadableStream.
const { invalidThis } = require('internal/shared/web-class');
const { isObject } = require('internal/web/interface');
const { when } = require('internal/web/streams/steps');

/** @typedef {IteratorResult<unknown, unknown>} Step */

class StreamIterator {
  /** Gone once the iteration is over. @type {Outlet | undefined} */
  #outlet;
  #preventCancel;
  #hasBegun = false;
  /** The call that the next one has to wait for. @type {Promise<unknown> | undefined} */
  #previous;
  /** How many calls are waiting for their turn. */
  #waiting = 0;
  /** @type {PromiseWithResolvers<Step> | undefined} */
  #reading;

  /** @param {Outlet} outlet @param {boolean} preventCancel */
  constructor(outlet, preventCancel) {
    outlet.acquire();
    this.#outlet = outlet;
    this.#preventCancel = preventCancel;
  }

  next() {
    if (!isObject(this) || !(#outlet in this)) return Promise.reject(invalidThis('ReadableStreamAsyncIterator'));
    if (!this.#hasBegun) {
      // The stream gets a microtask in which to start.
      this.#hasBegun = true;
      this.#previous ??= Promise.resolve();
    }
    if (!this.#previous && this.#outlet?.hasChunk())
      return Promise.resolve({ value: this.#outlet.shift(), done: false });
    if (this.#previous) return this.#inTurn(() => this.#read());
    return (this.#previous = this.#read());
  }

  /** @param {unknown} value */
  return(value) {
    if (!isObject(this) || !(#outlet in this)) return Promise.reject(invalidThis('ReadableStreamAsyncIterator'));
    return this.#inTurn(() => this.#leave(value));
  }

  /** @param {() => Promise<Step>} step */
  #inTurn(step) {
    const previous = this.#previous;
    const begin = () => {
      this.#waiting--;
      return step();
    };
    this.#waiting++;
    const result = previous ? when(previous, begin, begin) : begin();
    this.#previous = result;
    return result;
  }

  /** @returns {Promise<Step>} */
  #read() {
    if (!this.#outlet) return Promise.resolve({ value: undefined, done: true });
    const { promise } = (this.#reading = Promise.withResolvers());
    this.#outlet.read(this.#taker);
    return promise;
  }

  /** The read is over. The next call need not wait, unless it would overtake one that does. */
  #settle() {
    if (this.#waiting === 0) this.#previous = undefined;
    return /** @type {PromiseWithResolvers<Step>} */ (this.#reading);
  }

  /** @type {import('internal/web/streams/outlet').Taker} */
  #taker = {
    take: (value) => this.#settle().resolve({ value, done: false }),
    end: () => {
      this.#release();
      this.#settle().resolve({ value: undefined, done: true });
    },
    fail: (error) => {
      this.#release();
      this.#settle().reject(error);
    },
  };

  #release() {
    this.#outlet?.release();
    this.#outlet = undefined;
  }

  /** @param {unknown} value @returns {Promise<Step>} */
  async #leave(value) {
    const cancelling = this.#preventCancel ? undefined : this.#outlet?.cancel(value);
    this.#release();
    if (cancelling) await cancelling;
    return { value, done: true };
  }
}

const { prototype } = StreamIterator;
Object.setPrototypeOf(prototype, Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype));
Reflect.deleteProperty(prototype, 'constructor');
Object.defineProperties(prototype, {
  next: { enumerable: true },
  return: { enumerable: true },
  [Symbol.toStringTag]: { value: 'ReadableStream AsyncIterator', configurable: true },
});

/** @param {Outlet} outlet @param {boolean} preventCancel */
function iterate(outlet, preventCancel) {
  return /** @type {AsyncIterableIterator<any>} */ (/** @type {unknown} */ (new StreamIterator(outlet, preventCancel)));
}

module.exports = { iterate };
