// How web streams wait. The number of microtasks in each step is observable, and is Node's.

// Streams must go on working in a program that replaces these.
const { then } = Promise.prototype;
const { bind } = Function.prototype;
const later = queueMicrotask;

/** Returned by a step of js-lib's own that will report its end in another way. */
const UNFINISHED = Symbol('unfinished');

function ignore() {}

/**
 * @template T, R
 * @param {Promise<T>} promise
 * @param {((value: T) => R | PromiseLike<R>) | undefined} done
 * @param {(error: unknown) => R | PromiseLike<R>} [failed]
 * @returns {Promise<R>}
 */
function when(promise, done, failed) {
  return /** @type {Promise<R>} */ (then.call(promise, done, failed));
}

/**
 * Calls `step`, and reports its outcome a microtask after it is known.
 * @template T
 * @param {(argument: T) => unknown} step
 * @param {T} argument
 * @param {() => void} done
 * @param {(error: unknown) => void} failed
 */
function runStep(step, argument, done, failed) {
  let result;
  try {
    result = step(argument);
  } catch (error) {
    later(() => failed(error));
    return;
  }
  if (result === undefined) later(done);
  else if (result !== UNFINISHED) then.call(Promise.resolve(result), done, failed);
}

/**
 * Reports the outcome of a `start` method. Adopting a promise takes two microtasks more than {@link runStep} does.
 * @param {unknown} result
 * @param {() => void} done
 * @param {(error: unknown) => void} failed
 */
function afterStart(result, done, failed) {
  if (result === undefined) later(done);
  else then.call(new Promise((resolve) => resolve(result)), done, failed);
}

/**
 * Calls a step that ends a stream: `cancel`, `close`, `abort` or `flush`.
 * @param {((reason: unknown) => unknown) | undefined} step
 * @param {unknown} [reason]
 * @returns {Promise<unknown>}
 */
async function runLastStep(step, reason) {
  return step?.(reason);
}

/**
 * Reads an optional method of a source, sink or transformer, bound to it.
 * @param {Record<string, unknown>} owner
 * @param {string} ownerName
 * @param {string} name
 * @returns {((...args: unknown[]) => unknown) | undefined}
 */
function methodOf(owner, ownerName, name) {
  const method = owner[name];
  if (method === undefined || method === null) return undefined;
  internalBinding('validate').checkFunction(method, `${ownerName}.${name}`);
  return bind.call(/** @type {Function} */ (method), owner);
}

/** An outcome whose promise is made only if somebody asks, and is never reported as an unhandled rejection. */
class Outcome {
  /** @type {'pending' | 'fulfilled' | 'rejected'} */
  state = 'pending';
  /** @type {unknown} */
  #error;
  /** @type {PromiseWithResolvers<void> | undefined} */
  #asked;

  get promise() {
    if (!this.#asked) {
      this.#asked = Promise.withResolvers();
      if (this.state === 'fulfilled') this.#asked.resolve();
      else if (this.state === 'rejected') this.#reject(this.#asked);
    }
    return this.#asked.promise;
  }

  fulfil() {
    this.state = 'fulfilled';
    this.#asked?.resolve();
  }

  /** An outcome that was already settled gets a new promise. @param {unknown} error */
  reject(error) {
    if (this.state !== 'pending') this.#asked = undefined;
    this.state = 'rejected';
    this.#error = error;
    if (this.#asked) this.#reject(this.#asked);
  }

  reopen() {
    this.state = 'pending';
    this.#asked = undefined;
  }

  /** @param {PromiseWithResolvers<void>} asked */
  #reject(asked) {
    then.call(asked.promise, undefined, ignore);
    asked.reject(this.#error);
  }
}

module.exports = { Outcome, UNFINISHED, afterStart, ignore, later, methodOf, runLastStep, runStep, when };
