const { loopIdleTime, now, timeOrigin } = internalBinding('perf_hooks');
const { typeError } = internalBinding('errors');

/** @typedef {{ idle: number, active: number, utilization: number }} Utilization */

/**
 * @param {Utilization} [first] an earlier result, or with `second` a later one
 * @param {Utilization} [second]
 * @returns {Utilization}
 */
function eventLoopUtilization(first, second) {
  const slept = loopIdleTime();
  if (slept === undefined) return { idle: 0, active: 0, utilization: 0 };
  const later = second ? first : { idle: slept, active: now() - slept };
  const earlier = second ?? first;
  const idle = later.idle - (earlier?.idle ?? 0);
  const active = later.active - (earlier?.active ?? 0);
  return { idle, active, utilization: active / (idle + active) };
}

class Performance {
  constructor() {
    throw typeError('ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
  }

  get timeOrigin() {
    return timeOrigin;
  }

  get nodeTiming() {
    return {
      name: 'node',
      entryType: 'node',
      startTime: 0,
      duration: now(),
      nodeStart: 0,
      idleTime: loopIdleTime() ?? 0,
    };
  }

  toJSON() {
    return { nodeTiming: this.nodeTiming, timeOrigin, eventLoopUtilization: eventLoopUtilization() };
  }

  get [Symbol.toStringTag]() {
    return 'Performance';
  }
}

Object.assign(Performance.prototype, { now, eventLoopUtilization });
lazy.functions(Performance.prototype, 'internal/perf/timeline', [
  'clearMarks',
  'clearMeasures',
  'getEntries',
  'getEntriesByName',
  'getEntriesByType',
  'mark',
  'measure',
  'timerify',
]);

module.exports = { Performance, eventLoopUtilization, performance: Object.create(Performance.prototype) };

lazy.functions(module.exports, 'internal/perf/timeline', ['timerify']);
lazy.functions(module.exports, 'internal/perf/histogram', ['createHistogram', 'monitorEventLoopDelay']);
lazy.values(module.exports, 'internal/perf/entries', ['PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure']);
lazy.values(module.exports, 'internal/perf/observer', ['PerformanceObserver', 'PerformanceObserverEntryList']);
