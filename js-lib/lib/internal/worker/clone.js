// `structuredClone`, transfer lists, and the marks that keep an object from being cloned or transferred.

const { clone } = internalBinding('worker');
const { missingArgs, nodeError } = internalBinding('errors');

const UNTRANSFERABLE = Symbol.for('minode.untransferable');

/** @param {unknown} value @returns {value is object} */
const isObject = (value) => Object(value) === value;

/** The items of an iterable object, or undefined for anything else. @param {Partial<Iterable<unknown>>} value */
function itemsOf(value) {
  if (Array.isArray(value)) return value;
  const iterate = isObject(value) && value[Symbol.iterator];
  const iterator = typeof iterate === 'function' ? iterate.call(value) : undefined;
  if (typeof iterator?.next !== 'function') return undefined;
  const items = [];
  for (let step; isObject((step = iterator.next())); items.push(step.value)) if (step.done) return items;
  return undefined;
}

/** @param {string} message @returns {never} */
function refuse(message) {
  throw nodeError('ERR_INVALID_ARG_TYPE', message);
}

/** Reads the last argument of `postMessage`: a list, or `{ transfer }`. @param {unknown} given */
function toTransferList(given) {
  if (given == null) return undefined;
  if (!isObject(given)) refuse('Optional transferList argument must be an iterable');
  const items = itemsOf(given);
  const transfer = items ?? Reflect.get(given, 'transfer');
  if (transfer === undefined) return [];
  return itemsOf(transfer) ?? refuse('Optional options.transfer argument must be an iterable');
}

/** @param {unknown} value @param {{ transfer?: Iterable<unknown> } | null} [options] */
function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw missingArgs('value');
  const failed = "Failed to execute 'structuredClone':";
  if (options != null && !isObject(options)) refuse(`${failed} Options cannot be converted to a dictionary`);
  const { transfer = [] } = options ?? {};
  const list = itemsOf(transfer) ?? refuse(`${failed} transfer in Options cannot be converted to sequence.`);
  const stray = list.findIndex((item) => !isObject(item));
  if (stray >= 0) refuse(`${failed} transfer in Options[${stray}] is not an object.`);
  return clone(value, list);
}

/** @param {symbol} mark @returns {(value: unknown) => void} */
const marker = (mark) => (value) => {
  if (isObject(value)) Reflect.defineProperty(value, mark, { value: true });
};

/** @param {unknown} value */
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
