// `PerformanceObserver`. Entries reach observers together, from an immediate.

const { invalidArgType, invalidArgValue, missingArgs, nodeError } = internalBinding('errors');
const { checkFunction, checkObject } = internalBinding('validate');
const { INTERNAL, select } = require('internal/perf/entries');

const SUPPORTED = Object.freeze(['dns', 'function', 'http', 'mark', 'measure', 'net']);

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

  getEntries() {
    return select(this.#entries);
  }

  /** @param {string} type */
  getEntriesByType(type) {
    return select(this.#entries, undefined, `${type}`);
  }

  /** @param {string} name @param {string} [type] */
  getEntriesByName(name, type) {
    return select(this.#entries, `${name}`, type);
  }
}

class PerformanceObserver {
  /** @type {Subscription} */
  #subscription;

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
    this.#subscription.types.clear();
    this.takeRecords();
  }

  takeRecords() {
    return this.#subscription.entries.splice(0);
  }
}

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

module.exports = { PerformanceObserver, PerformanceObserverEntryList, publish };
