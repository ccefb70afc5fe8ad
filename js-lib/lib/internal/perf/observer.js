// `PerformanceObserver`. Entries reach observers together, from an immediate.

const { invalidArgType, invalidArgValue, missingArgs, nodeError } = internalBinding('errors');
const { checkFunction, checkObject } = internalBinding('validate');
const { INTERNAL, PerformanceEntry, select } = require('internal/perf/entries');
const { exposeWebClass, showWebObject } = require('internal/shared/web-class');

const INSPECT = Symbol.for('nodejs.util.inspect.custom');
const SUPPORTED = Object.freeze(['dns', 'function', 'gc', 'http', 'mark', 'measure', 'net', 'resource']);

/**
 * @typedef {InstanceType<typeof import('internal/perf/entries').PerformanceEntry>} Entry
 * @typedef {{ callback: Function, types: Set<string | undefined>, entries: Entry[] }} Subscription
 */

/** @type {Map<PerformanceObserver, Subscription>} */
const active = new Map();
let isDeliveryQueued = false;

class PerformanceObserverEntryList {
  #entries;

  /** @param {symbol} key @param {Entry[]} entries */
  constructor(key, entries) {
    if (key !== INTERNAL) throw nodeError('ERR_ILLEGAL_CONSTRUCTOR');
    this.#entries = entries;
  }

  /** @param {object} list */
  static #entriesOf(list) {
    if (!(#entries in Object(list))) throw nodeError('ERR_INVALID_THIS', 'PerformanceObserverEntryList');
    return /** @type {PerformanceObserverEntryList} */ (list).#entries;
  }

  getEntries() {
    return select(PerformanceObserverEntryList.#entriesOf(this));
  }

  /** @param {string} type */
  getEntriesByType(type) {
    const entries = PerformanceObserverEntryList.#entriesOf(this);
    if (arguments.length === 0) throw missingArgs('type');
    return select(entries, undefined, `${type}`);
  }

  /** @param {string} name @param {string} [type] */
  getEntriesByName(name, type) {
    const entries = PerformanceObserverEntryList.#entriesOf(this);
    if (arguments.length === 0) throw missingArgs('name');
    return select(entries, `${name}`, type);
  }

  /** @param {number} depth @param {InspectOptions} options */
  [INSPECT](depth, options) {
    return showWebObject(this, this.#entries, depth, options);
  }
}

class PerformanceObserver {
  /** @type {Subscription} */
  #subscription;
  /** Whether `observe` has been given `entryTypes`. @type {boolean | undefined} */
  #isMultiple;

  /** @param {Function} callback */
  constructor(callback) {
    this.#subscription = { callback: checkFunction(callback, 'callback'), types: new Set(), entries: [] };
  }

  static get supportedEntryTypes() {
    return SUPPORTED;
  }

  /** @param {{ entryTypes?: string[], type?: string, buffered?: boolean }} [options] */
  observe(options = {}) {
    const { entryTypes, type, buffered } = checkObject(options, 'options');
    if (entryTypes === undefined && type === undefined) throw missingArgs('options.entryTypes', 'options.type');
    if (entryTypes !== undefined && type !== undefined) {
      throw invalidArgValue('options.entryTypes', entryTypes, 'can not be set with options.type together');
    }
    if (type === undefined && !Array.isArray(entryTypes))
      throw invalidArgType('options.entryTypes', 'string[]', entryTypes);

    if ((this.#isMultiple ??= type === undefined) !== (type === undefined)) {
      const wanted = this.#isMultiple ? 'single observation' : 'multiple observations';
      throw new DOMException(`PerformanceObserver can not change to ${wanted}`, 'InvalidModificationError');
    }

    const subscription = this.#subscription;
    subscription.types = new Set(entryTypes ?? [...subscription.types, type]);
    active.set(this, subscription);
    if (subscription.types.has('http')) require('internal/http/timing');
    if (buffered && type !== undefined) {
      subscription.entries = subscription.entries.concat(require('internal/perf/timeline').getEntriesByType(type));
      queueDelivery();
    }
  }

  disconnect() {
    active.delete(this);
    this.#isMultiple = undefined;
    this.#subscription.types.clear();
    this.takeRecords();
  }

  takeRecords() {
    return this.#subscription.entries.splice(0);
  }

  /** @param {number} depth @param {InspectOptions} options */
  [INSPECT](depth, options) {
    const { types, entries: buffer } = this.#subscription;
    const fields = { connected: active.has(this), pending: buffer.length > 0, entryTypes: [...types], buffer };
    return showWebObject(this, fields, depth, options);
  }
}

[PerformanceObserver, PerformanceObserverEntryList].forEach((type) => exposeWebClass(type));

function queueDelivery() {
  if (isDeliveryQueued) return;
  isDeliveryQueued = true;
  setImmediate(() => {
    isDeliveryQueued = false;
    for (const [observer, { callback, entries }] of Array.from(active)) {
      if (entries.length > 0)
        callback.call(observer, new PerformanceObserverEntryList(INTERNAL, entries.splice(0)), observer);
    }
  });
}

/** @param {Entry} entry */
function publish(entry) {
  for (const { types, entries } of active.values()) {
    if (!types.has(entry.entryType)) continue;
    entries.push(entry);
    queueDelivery();
  }
}

/** Reports a call of `gc()`. @param {number} startTime @param {number} end */
function noteCollection(startTime, end) {
  const { constants } = require('internal/perf/node-timing');
  const detail = { kind: constants.NODE_PERFORMANCE_GC_MAJOR, flags: constants.NODE_PERFORMANCE_GC_FLAGS_FORCED };
  publish(Object.assign(new PerformanceEntry(INTERNAL, { name: 'gc', entryType: 'gc', startTime, duration: end - startTime, detail }), detail));
}

module.exports = { PerformanceObserver, PerformanceObserverEntryList, noteCollection, publish };
