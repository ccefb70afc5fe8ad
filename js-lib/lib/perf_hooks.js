const binding = internalBinding('perf_hooks');
const { nodeError } = internalBinding('errors');

const { now, timeOrigin } = binding;

/** @param {Utilization} [first] @param {Utilization} [second] */
function eventLoopUtilization(first, second) {
  const { start, idle } = binding.loopClock();
  return require('internal/perf/utilization')(start < 0 ? undefined : [now() - start, idle], first, second);
}

class Performance {
  constructor() {
    throw nodeError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  get timeOrigin() {
    return timeOrigin;
  }

  /** @returns {object} */
  get nodeTiming() {
    return require('internal/perf/node-timing').nodeTiming;
  }

  toJSON() {
    return { nodeTiming: this.nodeTiming, timeOrigin, eventLoopUtilization: eventLoopUtilization() };
  }

  /** @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { showWebObject } = require('internal/shared/web-class');
    return showWebObject(this, { nodeTiming: this.nodeTiming, timeOrigin }, depth, options);
  }
}

const { prototype } = Performance;
Object.defineProperty(prototype, Symbol.toStringTag, { value: 'Performance', configurable: true });
Object.assign(prototype, { now, eventLoopUtilization, onresourcetimingbufferfull: null });
const { timerify } = lazy.functions(prototype, 'internal/perf/timeline', [
  'clearMarks',
  'clearMeasures',
  'getEntries',
  'getEntriesByName',
  'getEntriesByType',
  'mark',
  'measure',
  'timerify',
]);
lazy.functions(prototype, 'internal/perf/resource-timing', [
  'clearResourceTimings',
  'markResourceTiming',
  'setResourceTimingBufferSize',
]);
// It acts as an event target without loading one, which a program that only wants `now` would pay for.
lazy.functions(prototype, 'internal/perf/resource-timing', ['addEventListener', 'dispatchEvent', 'removeEventListener']);

/** @type {Performance} */
const performance = Object.create(prototype);

module.exports = { Performance, eventLoopUtilization, performance, timerify };

lazy.functions(module.exports, 'internal/perf/histogram', ['createHistogram', 'monitorEventLoopDelay']);
lazy.values(module.exports, 'internal/perf/entries', ['PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure']);
lazy.values(module.exports, 'internal/perf/node-timing', ['constants']);
lazy.values(module.exports, 'internal/perf/observer', ['PerformanceObserver', 'PerformanceObserverEntryList']);
lazy.values(module.exports, 'internal/perf/resource-timing', ['PerformanceResourceTiming']);
