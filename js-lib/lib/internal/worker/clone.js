// `structuredClone`, transfer lists, and the marks that keep an object from being cloned or transferred.

const { clone } = internalBinding('worker');
const { missingArgs, typeError } = internalBinding('errors');

const UNTRANSFERABLE = Symbol.for('minode.untransferable');

/** @param {unknown} value */
const isObject = (value) => Object(value) === value;

/**
 * The items of an iterable object, or undefined for anything else.
 * @param {any} value
 * @returns {unknown[] | undefined}
 */
function itemsOf(value) {
  if (Array.isArray(value)) return value;
  const iterator = isObject(value) && typeof value[Symbol.iterator] === 'function' && value[Symbol.iterator]();
  return typeof iterator?.next === 'function' ? [...Iterator.from(iterator)] : undefined;
}

/**
 * Reads the last argument of `postMessage`: a list, or `{ transfer }`.
 * @param {any} given
 * @returns {unknown[] | undefined}
 */
function toTransferList(given) {
  if (given === undefined || given === null) return undefined;
  const refuse = (/** @type {string} */ name) => {
    throw typeError('ERR_INVALID_ARG_TYPE', `Optional ${name} argument must be an iterable`);
  };
  if (!isObject(given)) refuse('transferList');
  return (
    itemsOf(given) ?? (given.transfer === undefined ? [] : (itemsOf(given.transfer) ?? refuse('options.transfer')))
  );
}

/**
 * @param {unknown} value
 * @param {any} [options]
 */
function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw missingArgs('value');
  const refuse = (/** @type {string} */ problem) => {
    throw typeError('ERR_INVALID_ARG_TYPE', `Failed to execute 'structuredClone': ${problem}.`);
  };
  if (options !== undefined && options !== null && !isObject(options))
    refuse('Options cannot be converted to a dictionary');
  const transfer = options?.transfer;
  const list = transfer === undefined ? [] : itemsOf(transfer);
  return clone(value, list ?? refuse('transfer in Options can not be converted to sequence'));
}

/**
 * @param {symbol} mark
 * @returns {(value: any) => void}
 */
const marker = (mark) => (value) => {
  if (isObject(value)) Reflect.defineProperty(value, mark, { value: true });
};

/** @param {any} value */
function isMarkedAsUntransferable(value) {
  return isObject(value) && Object.hasOwn(value, UNTRANSFERABLE);
}

module.exports = {
  isMarkedAsUntransferable,
  markAsUncloneable: marker(Symbol.for('minode.uncloneable')),
  markAsUntransferable: marker(UNTRANSFERABLE),
  structuredClone,
  toTransferList,
};
