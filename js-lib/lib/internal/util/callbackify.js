const { nodeError } = internalBinding('errors');
const { checkFunction } = internalBinding('validate');

/**
 * A falsy first argument would read as success, so such a reason is wrapped.
 * @param {unknown} reason
 * @param {(error: unknown) => void} callback
 */
function reportRejection(reason, callback) {
  if (!reason) {
    const wrapper = Object.assign(nodeError('ERR_FALSY_VALUE_REJECTION'), {
      reason,
    });
    Error.captureStackTrace(wrapper, reportRejection);
    reason = wrapper;
  }
  callback(reason);
}

/** @param {(...args: unknown[]) => PromiseLike<unknown>} original */
function callbackify(original) {
  checkFunction(original, 'original');

  /** @this {unknown} @param {unknown[]} args */
  function callbackified(...args) {
    const callback = checkFunction(args.pop(), 'last argument').bind(this);
    // On a tick, what the callback throws is an uncaught exception rather than a rejection.
    Reflect.apply(original, this, args).then(
      (value) => process.nextTick(callback, null, value),
      (reason) => process.nextTick(reportRejection, reason, callback),
    );
  }

  /** @type {PropertyDescriptorMap} */
  const properties = Object.getOwnPropertyDescriptors(original);
  if (typeof properties.length?.value === 'number') properties.length.value += 1;
  if (typeof properties.name?.value === 'string') properties.name.value += 'Callbackified';
  return Object.defineProperties(callbackified, properties);
}

module.exports = { callbackify };
