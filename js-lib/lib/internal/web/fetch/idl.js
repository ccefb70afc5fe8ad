// The argument checks of fetch's classes, with Node's wording.
const { exposeUncloneable } = require('internal/shared/web-class');

/** @param {number} given @param {number} needed @param {string} method */
function checkCount(given, needed, method) {
  if (given >= needed) return;
  const wanted = `${needed} argument${needed === 1 ? '' : 's'}`;
  throw new TypeError(`${method}: ${wanted} required, but${given > 0 ? ' only' : ''} ${given} found.`);
}

function illegalInvocation() {
  return Object.assign(new TypeError('Illegal invocation'), { code: 'ERR_INVALID_THIS' });
}

/** @param {unknown} value @param {string} owner @returns {Record<string, unknown> | undefined} */
function dictionary(value, owner) {
  if (value === undefined || value === null) return undefined;
  if (Object(value) === value) return Object(value);
  throw new TypeError(`${owner}: Expected ${String(value)} to be one of: Null, Undefined, Object.`);
}

/** @param {unknown} value @param {string[]} choices @param {string} owner */
function oneOf(value, choices, owner) {
  const text = `${value}`;
  if (choices.includes(text)) return text;
  throw new TypeError(`${owner}: ${text} is not an accepted type. Expected one of ${choices.join(', ')}.`);
}

/** @param {string} text */
function parseUrl(text) {
  try {
    return new URL(text);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${text}`, { cause });
  }
}

/**
 * Adds `keys`, `values`, `entries` and `forEach`. They go by position, and so see changes made meanwhile.
 * @param {Function} type
 * @param {(owner: unknown) => unknown[]} itemsOf the names and values in turn; throws for another class
 * @param {(owner: unknown) => object} shown what `util.inspect` shows
 */
function iterateByPairs(type, itemsOf, shown) {
  /** @typedef {(name: unknown, value: unknown) => unknown} Pick */
  class PairIterator {
    #index = 0;
    #owner;
    #pick;

    /** @param {unknown} owner @param {Pick} pick */
    constructor(owner, pick) {
      itemsOf(owner);
      this.#owner = owner;
      this.#pick = pick;
    }

    next() {
      const items = itemsOf(this.#owner);
      if (this.#index >= items.length) return { value: undefined, done: true };
      this.#index += 2;
      return { value: this.#pick(items[this.#index - 2], items[this.#index - 1]), done: false };
    }
  }
  Object.setPrototypeOf(PairIterator.prototype, Iterator.prototype);
  Reflect.deleteProperty(PairIterator.prototype, 'constructor');
  Object.defineProperties(PairIterator.prototype, {
    next: { enumerable: true },
    [Symbol.toStringTag]: { value: `${type.name} Iterator`, configurable: true },
  });

  const methods = {
    keys() {
      return new PairIterator(this, (name) => name);
    },
    values() {
      return new PairIterator(this, (_, value) => value);
    },
    entries() {
      return new PairIterator(this, (name, value) => [name, value]);
    },
    /** @param {unknown} visit @param {unknown} [receiver] */
    forEach(visit, receiver = undefined) {
      itemsOf(this);
      if (typeof visit !== 'function') {
        throw new TypeError(`Failed to execute 'forEach' on '${type.name}': parameter 1 is not of type 'Function'.`);
      }
      for (let index = 0, items; index < (items = itemsOf(this)).length; index += 2) {
        visit.call(receiver, items[index + 1], items[index], this);
      }
    },
    /** @type {CustomInspect} */
    [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
      return showAs(type.name, shown(this), depth, options);
    },
  };
  Object.assign(type.prototype, methods);
  Object.defineProperties(type.prototype, {
    [Symbol.for('nodejs.util.inspect.custom')]: { enumerable: false },
    [Symbol.iterator]: { value: methods.entries, writable: true, configurable: true },
  });
}

/**
 * Unlike other web classes, these are shown whole at any depth.
 * @param {string} name @param {object} fields @param {number} depth @param {InspectOptions} options
 */
function showAs(name, fields, depth, options) {
  return `${name} ${internalBinding('inspect').inspect(fields, { ...options, depth: options.depth ?? depth })}`;
}

module.exports = {
  checkCount,
  dictionary,
  exposeUncloneable,
  illegalInvocation,
  iterateByPairs,
  oneOf,
  parseUrl,
  showAs,
};
