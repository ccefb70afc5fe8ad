const { invalidArgType } = internalBinding('errors');
const { checkFunction } = internalBinding('validate');
const { Channel, channel } = require('diagnostics_channel');

const MOMENTS = /** @type {const} */ (['start', 'end', 'asyncStart', 'asyncEnd', 'error']);

/**
 * @typedef {Record<string, unknown>} Trace the object that every moment of one traced call publishes
 * @typedef {Record<(typeof MOMENTS)[number], InstanceType<typeof Channel>>} Channels
 */

/** @param {string | Channels} source @param {keyof Channels} moment */
function channelFor(source, moment) {
  if (typeof source === 'string') return channel(`tracing:${source}:${moment}`);
  if (typeof source !== 'object' || source === null) {
    throw invalidArgType('nameOrChannels', ['string', 'object', 'TracingChannel'], source);
  }
  if (!(source[moment] instanceof Channel)) {
    throw invalidArgType(`nameOrChannels.${moment}`, ['Channel'], source[moment]);
  }
  return source[moment];
}

/** @param {Channels} channels @param {Trace} trace @param {unknown} error */
function publishError(channels, trace, error) {
  trace.error = error;
  channels.error.publish(trace);
}

/**
 * Runs the synchronous part of a traced call between `start` and `end`.
 * @param {Channels} channels @param {Trace} trace @param {() => unknown} work
 */
function traceCall(channels, trace, work) {
  return channels.start.runStores(trace, () => {
    try {
      return work();
    } catch (error) {
      publishError(channels, trace, error);
      throw error;
    } finally {
      channels.end.publish(trace);
    }
  });
}

/** The five channels that describe one kind of call. */
class TracingChannel {
  /** Itself, once the constructor has given it its channels. @type {Channels} */
  #channels = Object(this);

  /** @param {string | Channels} nameOrChannels */
  constructor(nameOrChannels) {
    for (const moment of MOMENTS) Object.defineProperty(this, moment, { value: channelFor(nameOrChannels, moment) });
  }

  get hasSubscribers() {
    return MOMENTS.some((moment) => this.#channels[moment].hasSubscribers);
  }

  /** @param {Record<string, Function>} handlers */
  subscribe(handlers) {
    for (const moment of MOMENTS) {
      if (handlers[moment]) this.#channels[moment].subscribe(handlers[moment]);
    }
  }

  /** @param {Record<string, Function>} handlers */
  unsubscribe(handlers) {
    const given = MOMENTS.filter((moment) => handlers[moment]);
    return given.map((moment) => this.#channels[moment].unsubscribe(handlers[moment])).every(Boolean);
  }

  /** @param {Function} work @param {Trace} trace @param {unknown} [thisArg] @param {...unknown} args */
  traceSync(work, trace = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(work, thisArg, args);
    return traceCall(this.#channels, trace, () => (trace.result = Reflect.apply(work, thisArg, args)));
  }

  /** @param {Function} work @param {Trace} trace @param {unknown} [thisArg] @param {...unknown} args */
  tracePromise(work, trace = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(work, thisArg, args);
    const channels = this.#channels;
    const settled = () => {
      channels.asyncStart.publish(trace);
      channels.asyncEnd.publish(trace);
    };
    const succeed = (/** @type {unknown} */ result) => {
      trace.result = result;
      settled();
      return result;
    };
    const fail = (/** @type {unknown} */ error) => {
      publishError(channels, trace, error);
      settled();
      return Promise.reject(error);
    };
    return traceCall(channels, trace, () => Promise.resolve(Reflect.apply(work, thisArg, args)).then(succeed, fail));
  }

  /**
   * @param {Function} work
   * @param {number} position where the callback is among `args`
   * @param {Trace} trace @param {unknown} [thisArg] @param {...unknown} args
   */
  traceCallback(work, position = -1, trace = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(work, thisArg, args);
    const channels = this.#channels;
    const callback = checkFunction(args.at(position), 'callback');
    /** @this {unknown} @param {...unknown} outcome */
    function traced(...outcome) {
      if (outcome[0]) publishError(channels, trace, outcome[0]);
      else trace.result = outcome[1];
      return channels.asyncStart.runStores(trace, () => {
        try {
          return Reflect.apply(callback, this, outcome);
        } finally {
          channels.asyncEnd.publish(trace);
        }
      });
    }
    return traceCall(channels, trace, () => Reflect.apply(work, thisArg, args.with(position, traced)));
  }
}

module.exports = { tracingChannel: (/** @type {string | Channels} */ nameOrChannels) => new TracingChannel(nameOrChannels) };
