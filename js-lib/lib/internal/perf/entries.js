// The entries of the performance timeline.

const { now } = internalBinding('perf_hooks');
const { invalidArgValue, missingArgs, nodeError } = internalBinding('errors');
const { checkNumber, checkObject } = internalBinding('validate');
const { exposeWebClass, showWebObject } = require('internal/shared/web-class');

/** Passed first to a constructor that programs may not call. */
const INTERNAL = Symbol('internal');
/** The times in `nodeTiming`, which `measure` takes in place of marks. */
const MILESTONES = ['nodeStart', 'v8Start', 'bootstrapComplete', 'environment', 'loopStart', 'loopExit'];

/** @typedef {{ name: string, entryType: string, startTime: number, duration: number, detail?: unknown }} Fields */

class PerformanceEntry {
  #fields;

  /** @param {symbol} key @param {Fields} fields */
  constructor(key, fields) {
    if (key !== INTERNAL) throw nodeError('ERR_ILLEGAL_CONSTRUCTOR');
    this.#fields = fields;
  }

  get name() {
    return this.#fields.name;
  }

  get entryType() {
    return this.#fields.entryType;
  }

  get startTime() {
    return this.#fields.startTime;
  }

  get duration() {
    return this.#fields.duration;
  }

  get detail() {
    return this.#fields.detail;
  }

  toJSON() {
    return { ...this.#fields };
  }

  /** @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return showWebObject(this, this.toJSON(), depth, options);
  }
}

/** @param {number} time @param {string} name */
function checkTimestamp(time, name) {
  if (checkNumber(time, name) < 0)
    throw nodeError('ERR_PERFORMANCE_INVALID_TIMESTAMP', time);
  return time;
}

/** @param {unknown} detail */
function copyDetail(detail) {
  return detail === undefined || detail === null ? null : structuredClone(detail);
}

/** @param {unknown} name */
function toMarkName(name) {
  if (MILESTONES.includes(`${name}`)) throw invalidArgValue('name', name);
  return `${name}`;
}

class PerformanceMark extends PerformanceEntry {
  /** @param {string} name @param {{ startTime?: number, detail?: unknown }} [options] */
  constructor(name, options = undefined) {
    if (arguments.length === 0) throw missingArgs('name');
    const { startTime, detail } = checkObject(options ?? {}, 'options');
    super(INTERNAL, {
      name: toMarkName(name),
      entryType: 'mark',
      startTime: checkTimestamp(startTime ?? now(), 'startTime'),
      duration: 0,
      detail: copyDetail(detail),
    });
  }
}

class PerformanceMeasure extends PerformanceEntry {}

[PerformanceEntry, PerformanceMark, PerformanceMeasure].forEach((type) => exposeWebClass(type));

/**
 * The entries with this name and type, where either is given, by start time.
 * @param {PerformanceEntry[]} entries @param {unknown} [name] @param {unknown} [type]
 */
function select(entries, name, type) {
  return entries
    .filter(
      (entry) =>
        (name === undefined || entry.name === `${name}`) && (type === undefined || entry.entryType === `${type}`),
    )
    .sort((first, second) => first.startTime - second.startTime);
}

module.exports = {
  INTERNAL,
  MILESTONES,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  checkTimestamp,
  copyDetail,
  select,
  toMarkName,
};
