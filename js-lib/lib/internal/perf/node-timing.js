// `performance.nodeTiming`, and the constants of `perf_hooks`.
const { loopClock, now } = internalBinding('perf_hooks');
const { INTERNAL, MILESTONES, PerformanceEntry } = require('internal/perf/entries');

/** minode's clock starts with the program, so the milestones before that are all at 0. */
const milestones = () => {
  const { start, exit, idle } = loopClock();
  return { ...Object.fromEntries(MILESTONES.map((name) => [name, 0])), loopStart: start, loopExit: exit, idleTime: idle };
};

class PerformanceNodeTiming extends PerformanceEntry {
  get duration() {
    return now();
  }

  toJSON() {
    return { ...super.toJSON(), duration: now(), ...milestones() };
  }
}

const nodeTiming = new PerformanceNodeTiming(INTERNAL, { name: 'node', entryType: 'node', startTime: 0, duration: 0 });
for (const name of Object.keys(milestones())) {
  const get = () => Reflect.get(milestones(), name);
  Object.defineProperty(nodeTiming, name, { get, enumerable: true, configurable: true });
}

const GC = { MAJOR: 4, MINOR: 1, MINOR_MARK_SWEEP: 2, INCREMENTAL: 8, WEAKCB: 16, FLAGS_NO: 0 };
const GC_FLAGS = [
  'CONSTRUCT_RETAINED',
  'FORCED',
  'SYNCHRONOUS_PHANTOM_PROCESSING',
  'ALL_AVAILABLE_GARBAGE',
  'ALL_EXTERNAL_MEMORY',
  'SCHEDULE_IDLE',
];
const codes = [...Object.entries(GC), ...GC_FLAGS.map((name, index) => [`FLAGS_${name}`, 2 << index])];
const constants = Object.fromEntries(codes.map(([name, code]) => [`NODE_PERFORMANCE_GC_${name}`, code]));

module.exports = { constants, nodeTiming };
