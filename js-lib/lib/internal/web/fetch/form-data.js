// `FormData`.
const { File, partsOf } = require('internal/buffer/blob');
const { checkCount, exposeUncloneable, illegalInvocation, iterateByPairs } = require('internal/web/fetch/idl');
const { isObject } = require('internal/web/interface');

/** @typedef {string | InstanceType<typeof File>} Value */

/**
 * The names and values of a FormData in turn, or undefined for any other value.
 * @type {(value: unknown) => Value[] | undefined}
 */
let itemsOf;

/** @param {unknown} form */
function ownItems(form) {
  const items = itemsOf(form);
  if (!items) throw illegalInvocation();
  return items;
}

/** @param {unknown} value */
function toText(value) {
  return `${value}`.toWellFormed();
}

/**
 * @param {string} method @param {IArguments} args the name, the value and perhaps a file name
 * @returns {[string, Value]}
 */
function toEntry(method, args) {
  checkCount(args.length, 2, `FormData.${method}`);
  const [name, value, filename] = args;
  if (!partsOf(value)) {
    if (args.length < 3) return [toText(name), toText(value)];
    throw new TypeError(`FormData.${method}: Expected value ("${String(value)}") to be an instance of Blob.`);
  }
  if (value instanceof File && filename === undefined) return [toText(name), value];
  return [toText(name), new File([value], filename ?? 'blob', { type: value.type, lastModified: value.lastModified })];
}

/** @param {unknown} form @param {IArguments} args @param {string} method */
function valuesNamed(form, args, method) {
  const items = ownItems(form);
  checkCount(args.length, 1, `FormData.${method}`);
  const name = toText(args[0]);
  return items.filter((_, index) => index % 2 === 1 && items[index - 1] === name);
}

class FormData {
  /** @type {Value[]} */
  #items = [];

  static {
    itemsOf = (value) => (isObject(value) && #items in value ? value.#items : undefined);
  }

  /** @param {unknown} [form] */
  constructor(form = undefined) {
    if (form !== undefined)
      throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.');
  }

  /** @param {string} _name @param {unknown} _value */
  append(_name, _value) {
    ownItems(this).push(...toEntry('append', arguments));
  }

  /** @param {string} name */
  delete(name) {
    const items = ownItems(this);
    checkCount(arguments.length, 1, 'FormData.delete');
    const unwanted = toText(name);
    this.#items = items.filter((_, index) => items[index - (index % 2)] !== unwanted);
  }

  /** @param {string} _name */
  get(_name) {
    return valuesNamed(this, arguments, 'get')[0] ?? null;
  }

  /** @param {string} _name */
  getAll(_name) {
    return valuesNamed(this, arguments, 'getAll');
  }

  /** @param {string} _name */
  has(_name) {
    return valuesNamed(this, arguments, 'has').length > 0;
  }

  /** @param {string} _name @param {unknown} _value */
  set(_name, _value) {
    const items = ownItems(this);
    const [name, value] = toEntry('set', arguments);
    const first = items.findIndex((item, index) => index % 2 === 0 && item === name);
    this.#items = items.filter((_, index) => items[index - (index % 2)] !== name);
    this.#items.splice(first < 0 ? items.length : first, 0, name, value);
  }
}

/** @param {unknown} form */
function toRecord(form) {
  const items = ownItems(form);
  const names = new Set(items.filter((_, index) => index % 2 === 0));
  const entry = (/** @type {Value} */ name) => {
    const values = items.filter((_, index) => index % 2 === 1 && items[index - 1] === name);
    return [name, values.length === 1 ? values[0] : values];
  };
  return Object.fromEntries(Array.from(names, entry));
}

iterateByPairs(FormData, ownItems, toRecord);
exposeUncloneable(FormData);

module.exports = { FormData };
