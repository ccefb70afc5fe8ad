// `Headers`. The list itself, and the checks of names and values, are native.
const { newHeaderList } = internalBinding('fetch');
const { checkCount, exposeUncloneable, illegalInvocation, iterateByPairs } = require('internal/web/fetch/idl');
const { INTERNAL, isObject } = require('internal/web/interface');

/**
 * The list of a Headers object, or undefined for any other value.
 * @type {(value: unknown) => HeaderList | undefined}
 */
let listOf;
/** A Headers object over an existing list. @type {(list: HeaderList, isFrozen?: boolean) => Headers} */
let headersOf;

/** A new list from anything that the constructor takes. @param {unknown} init */
function toHeaderList(init) {
  if (init === undefined) return newHeaderList();
  if (!isObject(init)) {
    const kinds = 'sequence<sequence<ByteString>>, record<ByteString, ByteString>';
    throw new TypeError(`Headers constructor: Argument 1 could not be converted to one of: ${kinds}.`);
  }
  const source = /** @type {Record<PropertyKey, unknown>} */ (init);
  const iterate = source[Symbol.iterator];
  const known = iterate === ownIterator && listOf(init);
  if (known) return known.copy();
  const list = newHeaderList();
  if (typeof iterate !== 'function') {
    const names = Object.keys(source);
    for (let index = 0; index < names.length; index++) list.append(names[index], source[names[index]]);
    return list;
  }
  Array.from(/** @type {Iterable<unknown>} */ (init)).forEach((entry, index) => {
    if (!isObject(entry) || !(Symbol.iterator in entry)) {
      throw new TypeError(
        `Headers constructor: init[${index}] (${internalBinding('inspect').inspect(entry)}) is not iterable.`,
      );
    }
    const pair = Array.isArray(entry) ? entry : Array.from(/** @type {Iterable<unknown>} */ (entry));
    if (pair.length !== 2) {
      throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`);
    }
    list.append(pair[0], pair[1]);
  });
  return list;
}

/** @param {unknown} headers */
function ownList(headers) {
  const list = listOf(headers);
  if (!list) throw illegalInvocation();
  return list;
}

class Headers {
  #list;
  #isFrozen = false;
  /**
   * What iteration gives, as of so many changes to the list.
   * @type {{ items: string[], changes: number } | undefined}
   */
  #sorted;

  static {
    listOf = (value) => (isObject(value) && #list in value ? value.#list : undefined);
    headersOf = (list, isFrozen = false) => {
      const headers = new Headers(INTERNAL, list);
      headers.#isFrozen = isFrozen;
      return headers;
    };
    const itemsOf = (/** @type {unknown} */ owner) => {
      const changes = ownList(owner).changes();
      const headers = /** @type {Headers} */ (owner);
      if (headers.#sorted?.changes !== changes) headers.#sorted = { items: headers.#list.sorted(), changes };
      return headers.#sorted.items;
    };
    iterateByPairs(Headers, itemsOf, (owner) => toRecord(ownList(owner)));
  }

  /** @param {unknown} [init] @param {HeaderList} [list] */
  constructor(init = undefined, list = undefined) {
    this.#list = init === INTERNAL ? /** @type {HeaderList} */ (list) : toHeaderList(init);
  }

  /** @param {unknown} headers */
  static #editable(headers) {
    const list = ownList(headers);
    if (/** @type {Headers} */ (headers).#isFrozen) throw new TypeError('immutable');
    return list;
  }

  /** @param {string} name @param {string} value */
  append(name, value) {
    checkCount(arguments.length, 2, 'Headers.append');
    Headers.#editable(this).append(name, value);
  }

  /** @param {string} name */
  delete(name) {
    checkCount(arguments.length, 1, 'Headers.delete');
    Headers.#editable(this).delete(name);
  }

  /** @param {string} name */
  get(name) {
    if (name === undefined) checkCount(arguments.length, 1, 'Headers.get');
    return ownList(this).get(name);
  }

  /** @param {string} name */
  has(name) {
    if (name === undefined) checkCount(arguments.length, 1, 'Headers.has');
    return ownList(this).has(name);
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    checkCount(arguments.length, 2, 'Headers.set');
    Headers.#editable(this).set(name, value);
  }

  getSetCookie() {
    return ownList(this).cookies();
  }
}

/** The headers under their names as those were spelled. @param {HeaderList} list */
function toRecord(list) {
  const items = list.spelled();
  return Object.fromEntries(items.flatMap((name, index) => (index % 2 === 0 ? [[name, items[index + 1]]] : [])));
}

exposeUncloneable(Headers);
const ownIterator = Reflect.get(Headers.prototype, Symbol.iterator);

module.exports = { Headers, headersOf, toHeaderList, toRecord };
