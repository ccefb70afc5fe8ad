// The entries that HTTP clients such as undici make for their requests, and the buffer that holds them.
const { invalidArgValue, missingArgs } = internalBinding('errors');
const { Event, EventTarget } = require('internal/events/event-target');
const { INTERNAL, PerformanceEntry } = require('internal/perf/entries');
const { publish, resources } = require('internal/perf/timeline');
const { exposeWebClass, invalidThis } = require('internal/shared/web-class');

/** What the standard adds to a body's size, to stand for the headers. */
const HEADER_BYTES = 300;

/**
 * The Fetch standard's "fetch timing info".
 * @typedef {Record<`${'redirectStart' | 'redirectEnd' | 'postRedirectStart' | 'start' | 'end'}Time`, number> &
 *   Record<`final${'ServiceWorker' | 'NetworkRequest' | 'NetworkResponse'}StartTime`, number> &
 *   Record<'encodedBodySize' | 'decodedBodySize', number> & { finalConnectionTimingInfo?: Connection }} Timing
 * @typedef {Record<`${'domainLookup' | 'connection'}${'Start' | 'End'}Time` | 'secureConnectionStartTime', number> &
 *   { ALPNNegotiatedProtocol: string }} Connection
 */

class PerformanceResourceTiming extends PerformanceEntry {}

/** @param {Timing} timing @param {boolean} isCached */
function measurements(timing, isCached) {
  const connection = timing.finalConnectionTimingInfo;
  return {
    nextHopProtocol: connection?.ALPNNegotiatedProtocol,
    workerStart: timing.finalServiceWorkerStartTime,
    redirectStart: timing.redirectStartTime,
    redirectEnd: timing.redirectEndTime,
    fetchStart: timing.postRedirectStartTime,
    domainLookupStart: connection?.domainLookupStartTime,
    domainLookupEnd: connection?.domainLookupEndTime,
    connectStart: connection?.connectionStartTime,
    connectEnd: connection?.connectionEndTime,
    secureConnectionStart: connection?.secureConnectionStartTime,
    requestStart: timing.finalNetworkRequestStartTime,
    responseStart: timing.finalNetworkResponseStartTime,
    responseEnd: timing.endTime,
    transferSize: isCached ? 0 : timing.encodedBodySize + HEADER_BYTES,
    encodedBodySize: timing.encodedBodySize,
    decodedBodySize: timing.decodedBodySize,
  };
}

for (const name of ['initiatorType', ...Object.keys(measurements(Object(), true)), 'deliveryType', 'responseStatus']) {
  Object.defineProperty(PerformanceResourceTiming.prototype, name, {
    configurable: true,
    get() {
      if (!(this instanceof PerformanceResourceTiming)) throw invalidThis('PerformanceResourceTiming');
      return Reflect.get(PerformanceEntry.prototype.toJSON.call(this), name);
    },
  });
}
exposeWebClass(PerformanceResourceTiming);

const events = new EventTarget();
let capacity = 250;
/** The entries that found the buffer full. @type {PerformanceResourceTiming[]} */
const overflow = [];

/** Listeners may make room. What still does not fit is dropped. */
function reportFull() {
  const event = new Event('resourcetimingbufferfull');
  events.dispatchEvent(event);
  Reflect.get(performance, `on${event.type}`)?.(event);
  resources.push(...overflow.splice(0).slice(0, Math.max(0, capacity - resources.length)));
}

/**
 * @param {Timing} timing @param {string} name @param {string} initiatorType @param {object} _global
 * @param {string} cacheMode @param {object} _body @param {number} responseStatus
 */
function markResourceTiming(timing, name, initiatorType, _global, cacheMode, _body, responseStatus, deliveryType = '') {
  if (cacheMode !== '' && cacheMode !== 'local') throw invalidArgValue('cacheMode', cacheMode);
  const { startTime, endTime } = timing;
  const span = { name, entryType: 'resource', startTime, duration: endTime - startTime };
  const fields = { ...span, initiatorType, ...measurements(timing, cacheMode === 'local'), deliveryType, responseStatus };
  const entry = new PerformanceResourceTiming(INTERNAL, fields);
  if (resources.length < capacity && overflow.length === 0) resources.push(entry);
  else if (overflow.push(entry) === 1) setImmediate(reportFull);
  return publish(entry);
}

/** @param {unknown} maxSize */
function setResourceTimingBufferSize(maxSize) {
  if (arguments.length === 0) throw missingArgs('maxSize');
  capacity = Number(maxSize) >>> 0;
}

module.exports = {
  PerformanceResourceTiming,
  addEventListener: events.addEventListener.bind(events),
  clearResourceTimings: () => void resources.splice(0),
  dispatchEvent: events.dispatchEvent.bind(events),
  markResourceTiming,
  removeEventListener: events.removeEventListener.bind(events),
  setResourceTimingBufferSize,
};
