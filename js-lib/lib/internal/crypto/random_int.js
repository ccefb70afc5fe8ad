const { drawBelow, refillEntropy } = internalBinding('crypto');
const { invalidArgType, outOfRange } = internalBinding('errors');
const { checkFunction } = internalBinding('validate');

const WIDEST_RANGE = 2 ** 48 - 1;

/**
 * The calls that wait for one refill of the entropy on the pool.
 * @type {[min: number, max: number, callback: Function][]}
 */
let waiting = [];

/** @param {number} min @param {number} max @param {Function} callback */
function drawLater(min, max, callback) {
  const offset = drawBelow(max - min);
  if (offset !== undefined) process.nextTick(callback, undefined, min + offset);
  else if (waiting.push([min, max, callback]) === 1) refillEntropy(serveWaiting);
}

/** @param {Error | null} error */
function serveWaiting(error) {
  const calls = waiting;
  waiting = [];
  for (const [min, max, callback] of calls) {
    if (error) callback(error);
    else drawLater(min, max, callback);
  }
}

/** @param {unknown} value @param {string} name */
function checkSafe(value, name) {
  if (!Number.isSafeInteger(value)) throw invalidArgType(name, 'a safe integer', value);
  return Number(value);
}

/** Takes `[min, ]max[, callback]`. @param {unknown} first @param {unknown} [second] @param {unknown} [third] */
function randomInt(first, second, third) {
  const hasMin = second !== undefined && typeof second !== 'function';
  const last = hasMin ? third : second;
  const callback = last === undefined ? undefined : checkFunction(last, 'callback');
  const min = hasMin ? checkSafe(first, 'min') : 0;
  const max = checkSafe(hasMin ? second : first, 'max');
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  if (max - min > WIDEST_RANGE) throw outOfRange(hasMin ? 'max - min' : 'max', `<= ${WIDEST_RANGE}`, max - min);
  if (callback !== undefined) return drawLater(min, max, callback);
  for (;;) {
    const offset = drawBelow(max - min);
    if (offset !== undefined) return min + offset;
    refillEntropy();
  }
}

module.exports = { randomInt };
