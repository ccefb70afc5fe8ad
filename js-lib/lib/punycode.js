// Punycode (RFC 3492), for one label or for a whole name.

const binding = internalBinding('punycode');

const PREFIX = 'xn--';

/** @param {string | undefined} result */
function checked(result) {
  if (result === undefined) throw new RangeError('Invalid input');
  return result;
}

/** @param {string} label */
const encode = (label) => checked(binding.encode(label));
/** @param {string} label */
const decode = (label) => checked(binding.decode(label));

/** Converts each label of a domain, or of the domain in an e-mail address. @param {string} name @param {(label: string) => string} convert */
function eachLabel(name, convert) {
  const start = name.indexOf('@') + 1;
  return name.slice(0, start) + name.slice(start).split(/[.\u3002\uff0e\uff61]/).map(convert).join('.');
}

module.exports = {
  version: '2.1.0',
  ucs2: {
    decode: (/** @type {string} */ text) => Array.from(text, (character) => character.codePointAt(0)),
    encode: (/** @type {number[]} */ codePoints) => codePoints.map((point) => String.fromCodePoint(point)).join(''),
  },
  decode,
  encode,
  toASCII: (/** @type {string} */ name) => eachLabel(name, (label) => (/[^\0-\x7e]/.test(label) ? PREFIX + encode(label) : label)),
  toUnicode: (/** @type {string} */ name) =>
    eachLabel(name, (label) => (label.startsWith(PREFIX) ? decode(label.slice(PREFIX.length).toLowerCase()) : label)),
};
