// Histograms of positive integers, and the one that measures how late the loop's timers are.

const { invalidArgType, nodeError, outOfRange } = internalBinding('errors');
const { checkInteger, checkNumber, checkObject } = internalBinding('validate');
const { showWebObject } = require('internal/shared/web-class');

/** What an empty histogram gives as its minimum. */
const NO_MINIMUM = 2 ** 63;

const nanoseconds = () => Number(process.hrtime.bigint());

/** Counts of values, in buckets whose width grows with the value so that it keeps a fixed number of figures. */
class Buckets {
  /** By the lowest value of each bucket. @type {Map<number, number>} */
  counts = new Map();
  total = 0;
  exceeds = 0;

  /** @param {number} highest @param {number} figures */
  constructor(highest, figures) {
    this.highest = highest;
    this.bits = Math.ceil(Math.log2(2 * 10 ** figures));
  }

  /** @param {number} value */
  widthAt(value) {
    return 2 ** Math.max(0, Math.floor(Math.log2(value)) + 1 - this.bits);
  }

  /** @param {number} value @param {number} times */
  add(value, times) {
    if (value > this.highest) {
      this.exceeds += times;
      return;
    }
    const bucket = value - (value % this.widthAt(value));
    this.counts.set(bucket, (this.counts.get(bucket) ?? 0) + times);
    this.total += times;
  }

  /** The highest value of the bucket in which the share is reached. @param {number} percent */
  at(percent) {
    let missing = Math.max(1, Math.round((percent / 100) * this.total));
    const buckets = Array.from(this.counts.keys()).sort((low, high) => low - high);
    const bucket = buckets.find((low) => (missing -= this.counts.get(low) ?? 0) <= 0);
    return bucket === undefined ? 0 : bucket + this.widthAt(bucket) - 1;
  }

  /** @param {(value: number) => number} measure of each bucket's middle */
  average(measure) {
    let sum = 0;
    for (const [bucket, count] of this.counts) sum += measure(bucket + Math.floor(this.widthAt(bucket) / 2)) * count;
    return sum / this.total;
  }
}

/** @type {(histogram: Histogram) => Buckets} */
let bucketsOf;

class Histogram {
  #buckets;

  /** @param {Buckets} buckets */
  constructor(buckets) {
    if (!(buckets instanceof Buckets)) throw nodeError('ERR_ILLEGAL_CONSTRUCTOR');
    this.#buckets = buckets;
  }

  static {
    bucketsOf = (histogram) => histogram.#buckets;
  }

  get count() {
    return this.#buckets.total;
  }

  get exceeds() {
    return this.#buckets.exceeds;
  }

  get min() {
    return this.#buckets.counts.keys().reduce((lowest, bucket) => Math.min(lowest, bucket), NO_MINIMUM);
  }

  get max() {
    return this.#buckets.at(100);
  }

  get mean() {
    return this.#buckets.average((value) => value);
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(this.#buckets.average((value) => (value - mean) ** 2));
  }

  /** Each step halves the distance to 100. */
  get percentiles() {
    const steps = new Map(this.count > 0 ? [[0, this.min]] : []);
    for (let rest = 50, value = this.min; value < this.max; rest /= 2) {
      value = this.#buckets.at(100 - rest);
      steps.set(100 - rest, value);
    }
    return steps.set(100, this.max);
  }

  get percentilesBigInt() {
    return new Map(Array.from(this.percentiles, ([percent, value]) => [percent, BigInt(value)]));
  }

  /** @param {number} percentile */
  percentile(percentile) {
    if (!(checkNumber(percentile, 'percentile') > 0 && percentile <= 100)) {
      throw outOfRange('percentile', '> 0 && <= 100', percentile);
    }
    return this.#buckets.at(percentile);
  }

  /** @param {number} percentile */
  percentileBigInt(percentile) {
    return BigInt(this.percentile(percentile));
  }

  reset() {
    Object.assign(this.#buckets, { counts: new Map(), total: 0, exceeds: 0 });
  }

  [Symbol.for('minode.clone')]() {
    const token = require('internal/worker/shared-state').tokenFor(this.#buckets);
    return ['internal/perf/histogram', [token, this.#buckets, this instanceof RecordableHistogram]];
  }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(this.percentiles) };
  }

  /** @param {number} depth @param {InspectOptions} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { min, max, mean, exceeds, stddev, count, percentiles } = this;
    const fields = { min, max, mean, exceeds, stddev, count, percentiles };
    return showWebObject(depth < 0 ? this : Histogram.prototype, fields, depth, options);
  }
}

for (const name of ['count', 'exceeds', 'min', 'max']) {
  Object.defineProperty(Histogram.prototype, `${name}BigInt`, {
    configurable: true,
    get() {
      // An empty histogram's minimum is the largest 64-bit integer, which a number rounds up.
      return this[name] === NO_MINIMUM ? BigInt(NO_MINIMUM) - 1n : BigInt(this[name]);
    },
  });
}

/** @param {unknown} value @param {string} name */
function toPositive(value, name) {
  return checkInteger(typeof value === 'bigint' ? Number(value) : value, name, 1);
}

class RecordableHistogram extends Histogram {
  /** @type {number | undefined} */
  #previous;

  /** @param {number | bigint} value */
  record(value) {
    bucketsOf(this).add(toPositive(value, 'val'), 1);
  }

  recordDelta() {
    const now = nanoseconds();
    if (this.#previous !== undefined) bucketsOf(this).add(Math.max(1, now - this.#previous), 1);
    this.#previous = now;
  }

  /** @param {RecordableHistogram} other */
  add(other) {
    if (!(other instanceof RecordableHistogram)) throw invalidArgType('other', 'RecordableHistogram', other);
    for (const [bucket, count] of Array.from(bucketsOf(other).counts)) bucketsOf(this).add(bucket, count);
  }
}

/** Records the time from each beat of a timer to the next, so an idle loop shows the timer's own interval. */
class ELDHistogram extends Histogram {
  #resolution;
  /** @type {TimerHandle | undefined} */
  #timer;

  /** @param {number} resolution */
  constructor(resolution) {
    super(new Buckets(Number.MAX_SAFE_INTEGER, 3));
    this.#resolution = resolution;
  }

  enable() {
    if (this.#timer) return false;
    let previous = Infinity;
    const beat = () => {
      const now = nanoseconds();
      if (now > previous) bucketsOf(this).add(now - previous, 1);
      previous = now;
    };
    this.#timer = setInterval(beat, this.#resolution).unref();
    return true;
  }

  disable() {
    if (!this.#timer) return false;
    clearInterval(this.#timer);
    this.#timer = undefined;
    return true;
  }

  [Symbol.dispose]() {
    this.disable();
  }
}

/** @param {{ lowest?: number | bigint, highest?: number | bigint, figures?: number }} [options] */
function createHistogram(options = {}) {
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 } = checkObject(options, 'options');
  const top = checkInteger(
    toPositive(highest, 'options.highest'),
    'options.highest',
    2 * toPositive(lowest, 'options.lowest'),
  );
  return new RecordableHistogram(new Buckets(top, checkInteger(figures, 'options.figures', 1, 5)));
}

/** @param {{ resolution?: number }} [options] */
function monitorEventLoopDelay(options = {}) {
  const { resolution = 10 } = checkObject(options, 'options');
  return new ELDHistogram(checkInteger(resolution, 'options.resolution', 1));
}

/** @param {[[number, number], Buckets, boolean]} data */
function revive([token, copy, isRecordable]) {
  const buckets = require('internal/worker/shared-state').find(token, Object.assign(new Buckets(0, 0), copy));
  return isRecordable ? new RecordableHistogram(buckets) : new Histogram(buckets);
}

module.exports = { createHistogram, monitorEventLoopDelay, revive };
