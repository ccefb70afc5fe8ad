// `CryptoKey`. An instance is a native object, which holds the key and these slots.
const binding = internalBinding('crypto');
const { nodeError } = internalBinding('errors');
const { exposeWebClass, invalidThis } = require('internal/shared/web-class');

/** @param {unknown} key */
function slotsOf(key) {
  const slots = binding.slotsOf(key);
  if (!slots) throw invalidThis('CryptoKey');
  return slots;
}

/** A program gets copies, so that changing one does not change the key. @param {KeyAlgorithm} algorithm */
function copyOf(algorithm) {
  const copy = { ...algorithm };
  if (copy.hash) copy.hash = { ...copy.hash };
  if (copy.publicExponent) copy.publicExponent = new Uint8Array(copy.publicExponent);
  return copy;
}

class CryptoKey {
  constructor() {
    throw nodeError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  get type() {
    return slotsOf(this).type;
  }

  get extractable() {
    return slotsOf(this).extractable;
  }

  get algorithm() {
    const slots = slotsOf(this);
    return (slots.shownAlgorithm ??= copyOf(slots.algorithm));
  }

  get usages() {
    const slots = slotsOf(this);
    return (slots.shownUsages ??= [...slots.usages]);
  }

  /** @param {number} depth @param {{ depth?: number | null }} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    if (depth < 0) return this;
    const { type, extractable, algorithm, usages } = slotsOf(this);
    const inner = { ...options, depth: options.depth == null ? null : options.depth - 1 };
    return `CryptoKey ${internalBinding('inspect').inspect({ type, extractable, algorithm, usages }, inner)}`;
  }

  [Symbol.for('minode.clone')]() {
    const { algorithm, extractable, usages } = slotsOf(this);
    const keyObject = require('internal/crypto/keys').toKeyObject(binding.handleOf(this));
    return ['internal/crypto/subtle/key', [keyObject, algorithm, extractable, usages]];
  }
}

exposeWebClass(CryptoKey);

/** @param {KeyHandle} handle @param {KeyAlgorithm} algorithm @param {boolean} extractable @param {KeyUsage[]} usages */
function createKey(handle, algorithm, extractable, usages) {
  const type = binding.keyType(handle);
  const slots = { type, algorithm, extractable, usages, shownAlgorithm: undefined, shownUsages: undefined };
  const { name, hash, length } = algorithm;
  return binding.cryptoKey(
    handle,
    CryptoKey.prototype,
    slots,
    `${name} ${hash?.name} ${length} ${extractable} ${usages}`,
  );
}

/** Rebuilds a key that was cloned. @param {Parameters<typeof createKey>} data */
const revive = (data) => createKey(...data);

module.exports = { CryptoKey, createKey, revive, slotsOf };
