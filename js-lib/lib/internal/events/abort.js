const { nodeError } = internalBinding('errors');
const { checkUint32 } = internalBinding('validate');
const { registryOf } = internalBinding('event_target');
const { Event, EventTarget, defineEventHandler, dispatchTrusted } = require('internal/events/event-target');
const { exposeWebClass, invalidThis, showWebObject } = require('internal/shared/web-class');

/** Only this file holds it, so only this file can make signals. */
const PERMIT = Symbol('permit');
const STATE = Symbol('state');

/**
 * @typedef {object} SignalState
 * @property {boolean} aborted
 * @property {unknown} [reason]
 * @property {Set<AbortSignal>} [sources] for a signal from `any`: those that it follows, none of them from `any`
 * @property {Set<WeakRef<AbortSignal>>} [followers] weak, so that a long-lived signal does not collect them for ever
 * @property {Set<AbortSignal>} [listenedFollowers] keeps alive the followers whose abort someone would notice
 * @property {number} [sweepAt] how many followers there may be before dead ones are looked for
 * @property {Deadline} [deadline] for a signal from `timeout`
 */

/**
 * What a timer knows of its signal. It keeps the signal alive only once someone would notice the abort.
 * @typedef {{ reference: WeakRef<AbortSignal>, kept?: AbortSignal }} Deadline
 */

/** @param {AbortSignal} signal */
function stateOf(signal) {
  const state = signal?.[STATE];
  if (!state) throw invalidThis('AbortSignal');
  return state;
}

/** @param {string} message @param {string} name */
function domException(message, name) {
  const { DOMException } = require('internal/events/dom-exception');
  return new DOMException(message, name);
}

function defaultReason() {
  return domException('This operation was aborted', 'AbortError');
}

class AbortSignal extends EventTarget {
  /** @type {SignalState} */
  [STATE] = { aborted: false, reason: undefined };

  /** @param {symbol} [permit] */
  constructor(permit = undefined) {
    if (permit !== PERMIT) throw nodeError('ERR_ILLEGAL_CONSTRUCTOR');
    super();
    // One signal often guards any number of operations.
    registryOf(this).setLimit(0);
  }

  get aborted() {
    return stateOf(this).aborted;
  }

  get reason() {
    return stateOf(this).reason;
  }

  throwIfAborted() {
    const state = stateOf(this);
    if (state.aborted) throw state.reason;
  }

  /** @param {unknown} reason */
  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(PERMIT);
    abort(signal, reason);
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    checkUint32(delay, 'delay');
    const signal = new AbortSignal(PERMIT);
    /** @type {Deadline} */
    const deadline = (signal[STATE].deadline = { reference: new WeakRef(signal) });
    registryOf(signal).watch(() => {
      deadline.kept = registryOf(signal).isHeard('abort') || signal[STATE].followers ? signal : undefined;
    });
    internalBinding('timers').setTimeout(expire, delay, deadline).unref();
    return signal;
  }

  /** @param {Iterable<AbortSignal>} iterable */
  static any(iterable) {
    if (typeof iterable !== 'object' || typeof iterable?.[Symbol.iterator] !== 'function') {
      throw nodeError('ERR_INVALID_ARG_TYPE', 'signals cannot be converted to sequence.');
    }
    const signals = Array.from(iterable, (signal, index) => {
      if (signal?.[STATE]) return signal;
      throw nodeError('ERR_INVALID_ARG_TYPE', `signals[${index}] is not of type AbortSignal.`);
    });
    const aborted = signals.find((signal) => signal.aborted);
    return aborted ? AbortSignal.abort(aborted.reason) : follow(signals);
  }

  /** @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    if (depth < 0) return `[${this.constructor.name}]`;
    return showWebObject(this, { aborted: this.aborted }, depth, options);
  }
}

/** @param {Deadline} deadline */
function expire({ reference }) {
  const signal = reference.deref();
  if (signal) abort(signal, domException('The operation was aborted due to timeout', 'TimeoutError'));
}

/** A signal that aborts with the first of `signals`. @param {AbortSignal[]} signals */
function follow(signals) {
  const follower = new AbortSignal(PERMIT);
  const reference = new WeakRef(follower);
  const sources = new Set(signals.flatMap((signal) => [...(signal[STATE].sources ?? [signal])]));
  stateOf(follower).sources = sources;
  for (const source of sources) {
    const state = source[STATE];
    addFollower(state, reference);
    if (state.deadline) state.deadline.kept = source;
  }
  registryOf(follower).watch(() => {
    const change = registryOf(follower).isHeard('abort') ? 'add' : 'delete';
    for (const source of sources) source[STATE].listenedFollowers?.[change](follower);
  });
  return follower;
}

/** @param {SignalState} state @param {WeakRef<AbortSignal>} reference */
function addFollower(state, reference) {
  state.listenedFollowers ??= new Set();
  const followers = (state.followers ??= new Set());
  if (followers.size >= (state.sweepAt ?? 64)) {
    for (const known of followers) {
      if (known.deref()?.aborted !== false) followers.delete(known);
    }
    state.sweepAt = followers.size * 2 + 64;
  }
  followers.add(reference);
}

/** @param {AbortSignal} signal @param {unknown} reason */
function markAborted(signal, reason) {
  const state = signal[STATE];
  state.aborted = true;
  state.reason = reason;
  if (state.sources) for (const source of state.sources) source[STATE].listenedFollowers?.delete(signal);
}

/** Gives the followers that were still live. @param {SignalState} origin */
function markFollowers(origin) {
  const followers = Array.from(origin.followers ?? [], (reference) => reference.deref());
  origin.followers = origin.listenedFollowers = undefined;
  const live = followers.filter((follower) => follower !== undefined).filter((follower) => !follower[STATE].aborted);
  for (const follower of live) markAborted(follower, origin.reason);
  return live;
}

/** @param {AbortSignal} signal */
const announce = (signal) => dispatchTrusted(signal, new Event('abort'));

/** Marks the signal and all its followers before any listener runs. @param {AbortSignal} signal @param {unknown} reason */
function abort(signal, reason) {
  const origin = stateOf(signal);
  if (origin.aborted) return;
  markAborted(signal, reason);
  const followers = origin.followers && markFollowers(origin);
  announce(signal);
  followers?.forEach(announce);
}

class AbortController {
  #signal = new AbortSignal(PERMIT);

  get signal() {
    return this.#signal;
  }

  /** @param {unknown} reason */
  abort(reason = defaultReason()) {
    abort(this.#signal, reason);
  }

  /** @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    if (depth < 0) return `${this.constructor.name} {}`;
    return showWebObject(this, { signal: this.#signal }, depth, options);
  }
}

exposeWebClass(AbortSignal);
exposeWebClass(AbortController);
for (const name of ['reason', 'throwIfAborted']) Object.defineProperty(AbortSignal.prototype, name, { enumerable: false });
defineEventHandler(AbortSignal.prototype, 'abort');

module.exports = { AbortController, AbortSignal };
