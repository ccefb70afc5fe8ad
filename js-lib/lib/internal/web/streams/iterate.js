// `for await` over a ReadableStream.
const { Iteration } = internalBinding('web_streams');
const { invalidThis } = require('internal/shared/web-class');
const { isObject } = require('internal/web/interface');

class StreamIterator {
  #iteration;

  /** @param {Outlet} outlet @param {boolean} preventCancel */
  constructor(outlet, preventCancel) {
    this.#iteration = new Iteration(outlet, preventCancel);
  }

  next() {
    return isObject(this) && #iteration in this ? this.#iteration.next() : refuse();
  }

  /** @param {unknown} value */
  return(value) {
    return isObject(this) && #iteration in this ? this.#iteration.leave(value) : refuse();
  }
}

function refuse() {
  return Promise.reject(invalidThis('ReadableStreamAsyncIterator'));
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
