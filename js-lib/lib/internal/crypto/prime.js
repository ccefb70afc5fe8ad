const binding = internalBinding('crypto');
const { invalidArgType, notBuilt, outOfRange } = internalBinding('errors');
const { checkBoolean, checkFunction, checkInt32, checkObject } = internalBinding('validate');

/** @typedef {{ checks?: number, safe?: boolean, bigint?: boolean, add?: unknown, rem?: unknown }} PrimeOptions */

/**
 * The test is Baillie-PSW, which has no number of rounds to choose.
 * @param {unknown} candidate @param {PrimeOptions} options
 */
function candidateBytes(candidate, options = {}) {
  if (typeof candidate === 'bigint') {
    if (candidate < 0n) throw outOfRange('candidate', '>= 0', candidate);
    const digits = candidate.toString(16);
    candidate = Buffer.from(digits.length % 2 === 0 ? digits : `0${digits}`, 'hex');
  } else if (!ArrayBuffer.isView(candidate) && !internalBinding('types').isAnyArrayBuffer(candidate)) {
    throw invalidArgType('candidate', ['ArrayBuffer', 'TypedArray', 'Buffer', 'DataView', 'bigint'], candidate);
  }
  const { checks = 0 } = checkObject(options, 'options');
  checkInt32(checks, 'options.checks', 0);
  return candidate;
}

/**
 * @param {unknown} candidate @param {PrimeOptions | Function} [options] @param {Function} [callback] @returns {void}
 */
function checkPrime(candidate, options, callback) {
  if (typeof options === 'function') return checkPrime(candidate, undefined, options);
  binding.checkPrime(candidateBytes(candidate, options), checkFunction(callback, 'callback'));
}

/** @param {unknown} candidate @param {PrimeOptions} [options] */
function checkPrimeSync(candidate, options) {
  return binding.checkPrime(candidateBytes(candidate, options));
}

/** @param {number} size @param {PrimeOptions} options */
function searchOptions(size, options = {}) {
  checkInt32(size, 'size', 1);
  const { safe = false, bigint = false, add, rem } = checkObject(options, 'options');
  if (add !== undefined || rem !== undefined) throw notBuilt('crypto.generatePrime with add or rem');
  checkBoolean(safe, 'options.safe');
  checkBoolean(bigint, 'options.bigint');
  /** @param {ArrayBuffer} prime */
  const present = (prime) => (bigint ? BigInt(`0x${Buffer.from(prime).toString('hex')}`) : prime);
  return { safe, present };
}

/**
 * @param {number} size @param {PrimeOptions | Function | undefined} options @param {Function} callback @returns {void}
 */
function generatePrime(size, options, callback) {
  if (typeof options === 'function') return generatePrime(size, undefined, options);
  const { safe, present } = searchOptions(size, options);
  checkFunction(callback, 'callback');
  binding.generatePrime(size, safe, (error, prime) => (error ? callback(error) : callback(undefined, present(prime))));
}

/** @param {number} size @param {PrimeOptions} [options] */
function generatePrimeSync(size, options) {
  const { safe, present } = searchOptions(size, options);
  return present(binding.generatePrime(size, safe));
}

module.exports = { checkPrime, checkPrimeSync, generatePrime, generatePrimeSync };
