const { drawBelow, refillEntropy } = internalBinding('crypto');
const { invalidArgType, outOfRange } = internalBinding('errors');
const { checkFunction } = internalBinding('validate');

const WIDEST_RANGE = 2 ** 48 - 1;

/**
 * The calls that wait for one refill of the entropy on the pool.
 * @type {[min: number, max: number, callback: Function][]}
 */
let waiting = [];

/**
 * @param {number} min
 * @param {number} max
 * @param {Function} callback
 */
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

/** @param {any[]} args `[min, ]max[, callback]` */
function randomInt(...args) {
  const hasMin = args[1] !== undefined && typeof args[1] !== 'function';
  const min = hasMin ? args.shift() : 0;
  const max = args[0];
  const callback = args[1];
  if (callback !== undefined) checkFunction(callback, 'callback');
  if (!Number.isSafeInteger(min)) throw invalidArgType('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw invalidArgType('max', 'a safe integer', max);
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
