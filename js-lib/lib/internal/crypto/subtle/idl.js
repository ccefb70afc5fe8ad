// Web IDL's conversions, as far as Web Crypto needs them. `place` is how a message about the value begins.
const { slotsOf } = internalBinding('crypto');
const { nodeError, nodeErrorAs } = internalBinding('errors');
const { isArrayBuffer, isSharedArrayBuffer, isUint8Array } = internalBinding('types');

/** @param {string} place @param {string} fault */
const wrongType = (place, fault) => nodeError('ERR_INVALID_ARG_TYPE', `${place} ${fault}`);

/** @param {unknown} value @returns {value is Record<PropertyKey, unknown>} */
const isObject = (value) => Object(value) === value;

/** @param {unknown} value @returns {value is BufferSource} */
const isBufferSource = (value) => ArrayBuffer.isView(value) || isArrayBuffer(value);

/** @type {Converter<string>} */
function text(value, place) {
  if (typeof value === 'symbol') throw wrongType(place, 'is a Symbol and cannot be converted to a string.');
  return `${value}`;
}

/** @type {Converter<BufferSource>} */
function bytes(value, place) {
  if (!isBufferSource(value))
    throw wrongType(place, 'is not instance of ArrayBuffer, Buffer, TypedArray, or DataView.');
  if (ArrayBuffer.isView(value) && isSharedArrayBuffer(value.buffer)) {
    throw wrongType(place, 'is a view on a SharedArrayBuffer, which is not allowed.');
  }
  return value;
}

/** @type {Converter<BufferSource>} */
function bigInteger(value, place) {
  if (!isUint8Array(value)) throw wrongType(place, 'is not an Uint8Array object.');
  return bytes(value, place);
}

/** @type {Converter<CryptoKey>} */
function key(value, place) {
  if (!slotsOf(value)) throw wrongType(place, 'is not of type CryptoKey.');
  return /** @type {CryptoKey} */ (value);
}

/** @param {number} bits @returns {Converter<number>} */
const unsigned = (bits) => (value, place) => {
  if (typeof value === 'bigint' || typeof value === 'symbol') {
    throw wrongType(
      place,
      `is a ${typeof value === 'bigint' ? 'BigInt' : 'Symbol'} and cannot be converted to a number.`,
    );
  }
  const number = Math.trunc(Number(value));
  if (!Number.isFinite(number)) throw wrongType(place, 'is not a finite number.');
  if (number >= 0 && number < 2 ** bits) return Math.abs(number);
  throw nodeErrorAs(TypeError, 'ERR_OUT_OF_RANGE', `${place} is outside the expected range of 0 to ${2 ** bits - 1}.`);
};

/** @template {string} T @param {string} name @param {readonly T[]} choices @returns {Converter<T>} */
const oneOf = (name, choices) => (value, place) => {
  const choice = /** @type {T} */ (text(value, place));
  if (choices.includes(choice)) return choice;
  throw nodeError('ERR_INVALID_ARG_VALUE', `${place} '${choice}' is not a valid enum value of type ${name}.`);
};

/** @template T @param {Converter<T>} convert @returns {Converter<T[]>} */
const sequence = (convert) => (value, place) => {
  if (!isObject(value) || typeof value[Symbol.iterator] !== 'function') {
    throw wrongType(place, 'cannot be converted to sequence.');
  }
  return Array.from(/** @type {Iterable<unknown>} */ (Object(value)), (item, index) =>
    convert(item, `${place}[${index}]`),
  );
};

/**
 * A member whose name ends in `?` may be left out.
 * @param {string} name @param {Record<string, Converter<unknown>>} members @returns {Converter<object>}
 */
function dictionary(name, members) {
  const rows = Object.entries(members).map(([member, convert]) => ({
    member: member.replace('?', ''),
    isRequired: !member.endsWith('?'),
    convert,
  }));
  return (value, place) => {
    if (value != null && !isObject(value)) throw wrongType(place, 'cannot be converted to a dictionary');
    /** @type {Record<string, unknown>} */
    const result = { __proto__: null };
    for (const { member, isRequired, convert } of rows) {
      const given = value?.[member];
      if (given !== undefined) result[member] = convert(given, place.replace(': ', `: ${member} in `));
      else if (isRequired) {
        const reason = `because '${member}' is required in '${name}'.`;
        throw nodeError('ERR_MISSING_OPTION', `${place} cannot be converted to '${name}' ${reason}`);
      }
    }
    return result;
  };
}

/** An object, or else a name. @type {Converter<object | string>} */
const identifier = (value, place) => (isObject(value) ? value : text(value, place));

/**
 * Checks the count of a method's arguments.
 * @param {string} owner @param {string} method @param {number} required @param {number} given
 * @returns {(position: number) => string} The place of an argument, counted from 1.
 */
function placesIn(owner, method, required, given) {
  const prefix = `Failed to execute '${method}' on '${owner}':`;
  if (given < required) {
    const count = required === 1 ? '1 argument' : `${required} arguments`;
    throw nodeError('ERR_MISSING_ARGS', `${prefix} ${count} required, but only ${given} present.`);
  }
  return (position) => `${prefix} ${['1st', '2nd', '3rd'][position - 1] ?? `${position}th`} argument`;
}

/** @param {string} kind @param {string} message @param {unknown} [cause] */
function domError(kind, message, cause) {
  return new DOMException(message, cause === undefined ? `${kind}Error` : { name: `${kind}Error`, cause });
}

module.exports = {
  bigInteger,
  bytes,
  dictionary,
  domError,
  identifier,
  isBufferSource,
  key,
  oneOf,
  placesIn,
  sequence,
  text,
  unsigned,
  wrongType,
};
