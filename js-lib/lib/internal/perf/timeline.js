// Marks, measures and timed functions.

const { now } = internalBinding('perf_hooks');
const { invalidArgType, missingArgs, nodeError } = internalBinding('errors');
const { checkFunction, checkObject, checkString } = internalBinding('validate');
const { INTERNAL, MILESTONES, PerformanceEntry, PerformanceMark, PerformanceMeasure } = require('internal/perf/entries');
const { checkTimestamp, copyDetail, select, toMarkName } = require('internal/perf/entries');

/** @type {InstanceType<typeof PerformanceEntry>[]} */
let entries = [];
/** Those of requests, which have a buffer of their own. @type {typeof entries} */
const resources = [];
/** The time of the latest mark of each name. @type {Map<string, number>} */
const markTimes = new Map();

/** @param {InstanceType<typeof PerformanceEntry>} entry */
function publish(entry) {
  if (require.loaded('internal/perf/observer')) require('internal/perf/observer').publish(entry);
  return entry;
}

/** @param {[name: string, options?: object]} args */
function mark(...args) {
  const entry = new PerformanceMark(...args);
  markTimes.set(entry.name, entry.startTime);
  entries.push(entry);
  return publish(entry);
}

/** @param {unknown} point a time, or the name of a mark */
function timeOf(point) {
  if (typeof point === 'number') return checkTimestamp(point, 'time');
  if (MILESTONES.includes(`${point}`)) return Reflect.get(require('internal/perf/node-timing').nodeTiming, `${point}`);
  const time = markTimes.get(`${point}`);
  if (time === undefined) throw new DOMException(`The "${point}" performance mark has not been set`, 'SyntaxError');
  return time;
}

/** @param {{ start?: unknown, end?: unknown, duration?: unknown }} span @returns {[start: number, end: number]} */
function resolveSpan({ start, end, duration }) {
  const [from, to, length] = [start, end, duration].map((point) => (point === undefined ? undefined : timeOf(point)));
  if (length === undefined) return [from ?? 0, to ?? now()];
  if (from === undefined) return to === undefined ? [0, now()] : [to - length, to];
  if (to === undefined) return [from, from + length];
  throw invalidOptions('Must not have options.start, options.end, and options.duration specified');
}

/** @param {string} message */
const invalidOptions = (message) => nodeError('ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', message);

/**
 * @param {string} name
 * @param {string | object} [start] a mark, or `{ start, end, duration, detail }`
 * @param {unknown} [end]
 */
function measure(name, start, end) {
  if (arguments.length === 0) throw missingArgs('name');
  checkString(name, 'name');
  /** @type {{ start?: unknown, end?: unknown, detail?: unknown }} */
  const options = typeof start === 'object' ? { ...start } : { start: typeof start === 'string' ? start : undefined };
  if (end !== undefined && typeof start === 'object' && (options.start ?? options.end) !== undefined) {
    throw invalidOptions('endMark must not be specified');
  }
  const [startTime, endTime] = resolveSpan({ ...options, end: end ?? options.end });
  const fields = {
    name,
    entryType: 'measure',
    startTime,
    duration: endTime - startTime,
    detail: copyDetail(options.detail),
  };
  const entry = new PerformanceMeasure(INTERNAL, fields);
  entries.push(entry);
  return publish(entry);
}

/** @param {string} type @param {unknown} name */
function clear(type, name) {
  entries = entries.filter((entry) => entry.entryType !== type || (name !== undefined && entry.name !== `${name}`));
}

/** @param {string} [name] */
function clearMarks(name) {
  clear('mark', name === undefined ? name : toMarkName(name));
  if (name === undefined) markTimes.clear();
  else markTimes.delete(`${name}`);
}

/** @param {string} name @param {string} [type] */
function getEntriesByName(name, type) {
  if (arguments.length === 0) throw missingArgs('name');
  return select(entries.concat(resources), `${name}`, type);
}

/** @param {string} type */
function getEntriesByType(type) {
  if (arguments.length === 0) throw missingArgs('type');
  return select(entries.concat(resources), undefined, `${type}`);
}

/** @param {Function} fn @param {{ histogram?: { record(value: number): void } }} [options] */
function timerify(fn, options = {}) {
  checkFunction(fn, 'fn');
  const { histogram } = checkObject(options, 'options');
  if (histogram !== undefined && typeof histogram?.record !== 'function') {
    throw invalidArgType('options.histogram', 'RecordableHistogram', histogram);
  }
  /** @this {unknown} @param {...unknown} args */
  function timed(...args) {
    const startTime = now();
    const finish = () => {
      const duration = now() - startTime;
      histogram?.record(Math.max(1, Math.ceil(duration * 1e6)));
      const fields = { name: fn.name, entryType: 'function', startTime, duration, detail: args };
      publish(Object.assign(new PerformanceEntry(INTERNAL, fields), args));
    };
    const result = new.target ? Reflect.construct(fn, args) : fn.apply(this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
    finish();
    return result;
  }
  return Object.defineProperties(timed, { length: { value: fn.length }, name: { value: `timerified ${fn.name}` } });
}

module.exports = {
  clearMarks,
  clearMeasures: (/** @type {string} */ name) => clear('measure', name),
  getEntries: () => select(entries.concat(resources)),
  getEntriesByName,
  getEntriesByType,
  mark,
  measure,
  publish,
  resources,
  timerify,
};
