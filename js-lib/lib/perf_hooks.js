const { loopIdleTime, now, timeOrigin } = internalBinding('perf_hooks');
const { nodeError } = internalBinding('errors');

/** @param {Utilization} [first] @param {Utilization} [second] */
function eventLoopUtilization(first, second) {
  const idle = loopIdleTime();
  return require('internal/perf/utilization')(idle === undefined ? undefined : [now(), idle], first, second);
}

class Performance {
  constructor() {
    throw nodeError('ERR_ILLEGAL_CONSTRUCTOR');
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
