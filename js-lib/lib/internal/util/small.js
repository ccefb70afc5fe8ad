// Functions of `util` too small for a file each.

const { invalidArgType } = internalBinding('errors');
const { checkAbortSignal, checkObject, checkString } = internalBinding('validate');

/**
 * Resolves when `signal` is aborted, unless `resource` has been collected by then.
 * @param {AbortSignal} signal
 * @param {object} resource
 */
async function aborted(signal, resource) {
  if (signal === undefined) throw invalidArgType('signal', 'AbortSignal', signal);
  checkAbortSignal(signal, 'signal');
  if (typeof resource !== 'function' && !Array.isArray(resource)) checkObject(resource, 'resource');
  if (signal.aborted) return Promise.resolve();
  return whenAborted(signal, new WeakRef(resource));
}

/** @param {AbortSignal} signal @param {WeakRef<object>} owner */
function whenAborted(signal, owner) {
  return new Promise((resolve) => {
    require('internal/events/abort-listener')(signal, (/** @type {unknown} */ event) => owner.deref() && resolve(event));
  });
}

/** @param {string | string[]} value @param {string} name @returns {string[]} */
function toSequence(value, name) {
  if (!Array.isArray(value)) {
    checkString(value, name);
    return value.split('');
  }
  for (const [index, item] of value.entries()) checkString(item, `${name}[${index}]`);
  return value;
}

/** @param {string | string[]} actual @param {string | string[]} expected */
function diff(actual, expected) {
  if (actual === expected) return [];
  return internalBinding('util').diffLines(toSequence(actual, 'actual'), toSequence(expected, 'expected'), false);
}

/** @param {Promise<unknown>} promise */
function markPromiseAsHandled(promise) {
  if (!internalBinding('types').isPromise(promise)) throw invalidArgType('promise', 'Promise', promise);
  Promise.prototype.then.call(promise, undefined, () => {});
}

/** @param {unknown} text */
function toUSVString(text) {
  return `${text}`.toWellFormed();
}

module.exports = { aborted, diff, markPromiseAsHandled, toUSVString };
