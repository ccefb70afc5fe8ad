const { invalidArgType } = internalBinding('errors');
const { activateDiagnostics } = internalBinding('events');
const { checkFunction } = internalBinding('validate');

/** @typedef {string | symbol} Name @typedef {{ run(value: unknown, work: () => unknown): unknown }} Store */

/** Weak, so that channels with made-up names do not pile up. @type {Map<Name, WeakRef<Channel>>} */
const channels = new Map();
/** Keeps alive the channels that someone depends on. @type {Set<Channel>} */
const inUse = new Set();
const forgetter = new FinalizationRegistry((/** @type {Name} */ name) => {
  if (!channels.get(name)?.deref()) channels.delete(name);
});

class Channel {
  /** Replaced, never changed, so that a publication in progress is not disturbed. @type {Function[]} */
  #subscribers = [];
  /** Each store with its transform. @type {Map<Store, Function | undefined>} */
  #stores = new Map();
  #active = false;

  /** @param {Name} name */
  constructor(name) {
    this.name = name;
    channels.set(name, new WeakRef(this));
    forgetter.register(this, name);
    if (typeof name === 'string' && name.startsWith('console.')) internalBinding('console').observe(name, this);
  }

  #changed() {
    this.#active = this.#subscribers.length > 0 || this.#stores.size > 0;
    inUse[this.#active ? 'add' : 'delete'](this);
    if (!this.#active) return;
    activateDiagnostics();
    if (String(this.name).startsWith('tracing:module.require:')) require('internal/events/require-channel');
    if (String(this.name).startsWith('tracing:module.import:')) require('internal/events/import-channel');
  }

  get hasSubscribers() {
    return this.#active;
  }

  /** @param {Function} subscription */
  subscribe(subscription) {
    this.#subscribers = [...this.#subscribers, checkFunction(subscription, 'subscription')];
    this.#changed();
  }

  /** @param {Function} subscription */
  unsubscribe(subscription) {
    const index = this.#subscribers.indexOf(subscription);
    if (index < 0) return false;
    this.#subscribers = this.#subscribers.toSpliced(index, 1);
    this.#changed();
    return true;
  }

  /** @param {Store} store @param {Function} [transform] */
  bindStore(store, transform) {
    this.#stores.set(store, transform);
    this.#changed();
  }

  /** @param {Store} store */
  unbindStore(store) {
    const found = this.#stores.delete(store);
    this.#changed();
    return found;
  }

  /** @param {unknown} message */
  publish(message) {
    const subscribers = this.#subscribers;
    for (let index = 0; index < subscribers.length; index++) {
      try {
        subscribers[index].call(undefined, message, this.name);
      } catch (error) {
        require('internal/events/mishaps').throwOnNextTick(error);
      }
    }
  }

  /**
   * Publishes `message` and calls `work`, both inside every bound store.
   * @param {unknown} message @param {Function} work @param {unknown} [thisArg] @param {...unknown} args
   */
  runStores(message, work, thisArg, ...args) {
    let run = () => {
      this.publish(message);
      return Reflect.apply(work, thisArg, args);
    };
    for (const [store, transform] of this.#stores) run = runInStore.bind(undefined, store, transform, message, run);
    return run();
  }
}

/** @param {Store} store @param {Function | undefined} transform @param {unknown} message @param {() => unknown} next */
function runInStore(store, transform, message, next) {
  let value;
  try {
    value = transform ? transform(message) : message;
  } catch (error) {
    require('internal/events/mishaps').throwOnNextTick(error);
    return next();
  }
  return store.run(value, next);
}

/** @param {Name} name */
function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol') throw invalidArgType('channel', ['string', 'symbol'], name);
  return channels.get(name)?.deref() ?? new Channel(name);
}

module.exports = {
  Channel,
  channel,
  hasSubscribers: (/** @type {Name} */ name) => channels.get(name)?.deref()?.hasSubscribers ?? false,
  subscribe: (/** @type {Name} */ name, /** @type {Function} */ listener) => channel(name).subscribe(listener),
  unsubscribe: (/** @type {Name} */ name, /** @type {Function} */ listener) => channel(name).unsubscribe(listener),
};
lazy.functions(module.exports, 'internal/events/tracing-channel', ['tracingChannel']);
