// `DiffieHellman` and `DiffieHellmanGroup`: agreeing on a secret modulo a prime.
const { checkPrime, generatePrime, modularPower, randomBytes } = internalBinding('crypto');
const { invalidArgType, nodeError, nodeErrorAs } = internalBinding('errors');
const { checkInt32 } = internalBinding('validate');
const { BINARY, encoded, isBinary, toBytes } = require('internal/crypto/encoding');
const inherit = require('internal/shared/inherit');

const STATE = Symbol('state');
const LEAST_BITS = 512;
const MOST_BITS = 10000;
// The bits of `verifyError`.
const NOT_PRIME = 1;
const NOT_SAFE = 2;
const TOO_SMALL = 128;

/**
 * The bits of each group of RFC 2409 and RFC 3526, and the offset in its formula.
 * @type {Record<string, [bigint, bigint]>}
 */
const GROUPS = {
  modp1: [768n, 149686n],
  modp2: [1024n, 129093n],
  modp5: [1536n, 741804n],
  modp14: [2048n, 124476n],
  modp15: [3072n, 1690314n],
  modp16: [4096n, 240904n],
  modp17: [6144n, 929484n],
  modp18: [8192n, 4743158n],
};

/** @typedef {{ prime: bigint, generator: bigint, own?: bigint, shown?: bigint }} Numbers */
/**
 * @typedef {{
 *   [STATE]: Numbers,
 *   computeSecret(key: unknown, inputEncoding?: string, outputEncoding?: string): Buffer | string,
 *   setPublicKey?(key: unknown, encoding?: string): unknown,
 *   setPrivateKey?(key: unknown, encoding?: string): unknown,
 * } & Record<'generateKeys' | `get${'Prime' | 'Generator' | 'PublicKey' | 'PrivateKey'}`, (encoding?: string) => Buffer
 * | string>} Party
 */

/** @param {Buffer} bytes */
const toNumber = (bytes) => BigInt(`0x0${bytes.toString('hex')}`);

/** @param {bigint} number @param {number} [width] */
function fromNumber(number, width = 0) {
  const digits = number.toString(16).padStart(2 * width, '0');
  return Buffer.from(digits.length % 2 === 0 ? digits : `0${digits}`, 'hex');
}

/** @param {bigint} number */
const bitsOf = (number) => number.toString(2).length;

/** The whole part of 2 ** bits * π, by Machin's formula. @param {bigint} bits */
function scaledPi(bits) {
  const guard = 32n;
  /** @param {bigint} inverse */
  function arctangent(inverse) {
    let sum = 0n;
    for (let odd = 1n, power = (1n << (bits + guard)) / inverse; power !== 0n; odd += 2n) {
      sum += power / odd;
      power /= -inverse * inverse;
    }
    return sum;
  }
  return (16n * arctangent(5n) - 4n * arctangent(239n)) >> guard;
}

/** @param {string} code @param {string} number @param {string} reason */
function libraryError(code, number, reason) {
  const library = 'Diffie-Hellman routines';
  return Object.assign(new Error(`error:${number}:${library}::${reason}`), {
    library,
    reason,
    code: `ERR_OSSL_DH_${code}`,
  });
}

const tooSmall = () => libraryError('MODULUS_TOO_SMALL', '0280007E', 'modulus too small');

/**
 * A safe prime, chosen as OpenSSL does so that 2 or 5 generates its subgroup of prime order.
 * @param {number} bits @param {bigint} generator
 */
function findPrime(bits, generator) {
  if (bits < 2) throw tooSmall();
  if (bits < LEAST_BITS || bits > MOST_BITS) throw nodeError('ERR_INVALID_ARG_VALUE', 'Invalid DH parameters');
  const modulus = generator === 2n ? 24n : generator === 5n ? 60n : 12n;
  for (;;) {
    const prime = toNumber(Buffer.from(generatePrime(bits, true)));
    if ((prime + 1n) % modulus === 0n) return prime;
  }
}

/** @param {bigint} prime */
function faultsOf(prime) {
  const size = bitsOf(prime) < LEAST_BITS ? TOO_SMALL : 0;
  if (!checkPrime(fromNumber(prime))) return size | NOT_PRIME;
  return checkPrime(fromNumber(prime >> 1n)) ? size : size | NOT_SAFE;
}

/** @param {bigint} base @param {bigint} exponent @param {bigint} prime */
function power(base, exponent, prime) {
  if (bitsOf(prime) < LEAST_BITS) throw tooSmall();
  const result =
    bitsOf(prime) <= MOST_BITS && modularPower(fromNumber(base % prime), fromNumber(exponent), fromNumber(prime));
  if (!result) throw nodeError('ERR_CRYPTO_OPERATION_FAILED', 'Key generation failed');
  return toNumber(result);
}

/** @param {bigint | undefined} key @param {string} half @param {string} [encoding] */
function show(key, half, encoding) {
  if (key === undefined)
    throw nodeError('ERR_CRYPTO_INVALID_STATE', `No ${half} key - did you forget to generate one?`);
  return encoded(fromNumber(key), encoding);
}

/** @type {Partial<Party> & ThisType<Party>} */
const SHARED = {
  generateKeys(encoding) {
    const state = this[STATE];
    state.own ??= 2n + (toNumber(randomBytes((bitsOf(state.prime) >> 3) + 8)) % (state.prime >> 1n || 1n));
    state.shown = power(state.generator, state.own, state.prime);
    return this.getPublicKey(encoding);
  },
  computeSecret(key, inputEncoding, outputEncoding) {
    const { prime, own } = this[STATE];
    const peer = toNumber(toBytes(key, 'key', inputEncoding));
    if (peer <= 1n || peer >= prime - 1n) {
      const failure = nodeErrorAs(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN');
      throw Object.assign(failure, { message: `Supplied key is too ${peer <= 1n ? 'small' : 'large'}` });
    }
    if (own === undefined) throw nodeError('ERR_CRYPTO_OPERATION_FAILED', 'Failed to compute shared secret');
    return encoded(fromNumber(power(peer, own, prime), fromNumber(prime).length), outputEncoding);
  },
  getPrime(encoding) {
    return encoded(fromNumber(this[STATE].prime), encoding);
  },
  getGenerator(encoding) {
    return encoded(fromNumber(this[STATE].generator), encoding);
  },
  getPublicKey(encoding) {
    return show(this[STATE].shown, 'public', encoding);
  },
  getPrivateKey(encoding) {
    return show(this[STATE].own, 'private', encoding);
  },
};

/**
 * @param {Party} party @param {Numbers} numbers
 * @param {() => number} verify Testing a prime is slow, and seldom asked for.
 */
function equip(party, numbers, verify) {
  Object.defineProperties(party, { [STATE]: { value: numbers }, verifyError: { get: verify, enumerable: true } });
}

/**
 * Takes `(bits[, generator])` or `(prime[, encoding][, generator][, encoding])`.
 * @this {Party} @param {unknown} sizeOrKey @param {unknown} [second] @param {unknown} [third] @param {unknown} [fourth]
 * @returns {Party | void}
 */
function DiffieHellman(sizeOrKey, second, third, fourth) {
  if (!(this instanceof DiffieHellman)) return Reflect.construct(DiffieHellman, [sizeOrKey, second, third, fourth]);
  if (typeof sizeOrKey === 'number') checkInt32(sizeOrKey, 'sizeOrKey');
  else if (!isBinary(sizeOrKey)) throw invalidArgType('sizeOrKey', ['number', ...BINARY], sizeOrKey);
  const hasEncoding = !second || second === 'buffer' || Buffer.isEncoding(second);
  const [primeEncoding, given, encoding] = /** @type {[string?, unknown?, string?]} */ (
    hasEncoding ? [second, third, fourth] : [undefined, second, third]
  );
  if (given && typeof given !== 'number' && !isBinary(given))
    throw invalidArgType('generator', ['number', ...BINARY], given);
  const generator =
    isBinary(given) && given
      ? toNumber(toBytes(given, 'generator', encoding))
      : BigInt(checkInt32(given || 2, 'generator'));
  if (generator < 2n) throw libraryError('BAD_GENERATOR', '02800065', 'bad generator');
  const prime =
    typeof sizeOrKey === 'number'
      ? findPrime(sizeOrKey, generator)
      : toNumber(toBytes(sizeOrKey, 'sizeOrKey', primeEncoding));
  equip(this, { prime, generator }, () => faultsOf(prime));
}

/** @this {Party} @param {unknown} name @returns {Party | void} */
function DiffieHellmanGroup(name) {
  if (!(this instanceof DiffieHellmanGroup)) return Reflect.construct(DiffieHellmanGroup, [name]);
  if (typeof name !== 'string') throw nodeError('ERR_INVALID_ARG_TYPE', 'Group name must be a string');
  if (!Object.hasOwn(GROUPS, name.toLowerCase())) throw nodeError('ERR_CRYPTO_UNKNOWN_DH_GROUP');
  const [bits, offset] = GROUPS[name.toLowerCase()];
  const prime = (1n << bits) - (1n << (bits - 64n)) - 1n + ((scaledPi(bits - 130n) + offset) << 64n);
  equip(this, { prime, generator: 2n }, () => 0);
}

const Custom = inherit(DiffieHellman, undefined, {
  ...SHARED,
  setPublicKey(key, encoding) {
    this[STATE].shown = toNumber(toBytes(key, 'key', encoding));
    return this;
  },
  setPrivateKey(key, encoding) {
    this[STATE].own = toNumber(toBytes(key, 'key', encoding));
    return this;
  },
});
const Group = inherit(DiffieHellmanGroup, undefined, SHARED);

module.exports = {
  DiffieHellman: Custom,
  DiffieHellmanGroup: Group,
  createDiffieHellman: Custom,
  createDiffieHellmanGroup: Group,
  getDiffieHellman: Group,
};
