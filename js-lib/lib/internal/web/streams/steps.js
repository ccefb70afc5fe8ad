// How web streams wait. The number of microtasks in each step is observable, and is Node's.

// Streams must go on working in a program that replaces these.
const { then } = Promise.prototype;
const { bind } = Function.prototype;
const later = queueMicrotask;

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

module.exports = { ignore, later, methodOf, runLastStep, when };
