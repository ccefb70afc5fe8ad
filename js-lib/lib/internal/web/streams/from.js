// `ReadableStream.from`.
const { nodeError } = internalBinding('errors');
const { Outlet } = internalBinding('web_streams');
const { invalidState, isObject } = require('internal/web/interface');

/** @param {unknown} result @param {string} method */
function checkResult(result, method) {
  if (isObject(result)) return /** @type {IteratorResult<any>} */ (result);
  throw invalidState(`The promise returned by the iterator.${method}() method must fulfill with an object`);
}

/** @param {any} iterable */
function outletFrom(iterable) {
  const asyncMethod = iterable?.[Symbol.asyncIterator];
  const isSync = asyncMethod === undefined || asyncMethod === null;
  const method = isSync ? iterable?.[Symbol.iterator] : asyncMethod;
  if (typeof method !== 'function') {
    throw nodeError('ERR_ARG_NOT_ITERABLE', internalBinding('inspect').inspect(iterable));
  }
  const iterator = Reflect.apply(method, iterable, []);
  if (!isObject(iterator)) throw invalidState('The iterator method must return an object');
  const steps = /** @type {AsyncIterator<unknown>} */ (iterator);
  const { next } = steps;

  const pull = async () => {
    const result = checkResult(await Reflect.apply(next, iterator, []), 'next');
    if (result.done) return outlet.close();
    const { value } = result;
    outlet.enqueue(isSync && typeof value?.then === 'function' ? await value : value);
  };
  const cancel = async (/** @type {unknown} */ reason) => {
    const leave = steps.return;
    if (leave !== undefined && leave !== null) checkResult(await Reflect.apply(leave, iterator, [reason]), 'return');
  };
  const outlet = new Outlet({ pull, cancel }, { highWaterMark: 0 });
  return outlet.start();
}

module.exports = { outletFrom };
