// `blob:` URLs, which name a Blob until they are revoked.

const { invalidArgType, missingArgs } = internalBinding('errors');

/** @type {Map<string, Blob>} */
const blobs = new Map();

/** @param {unknown} url */
function keyOf(url) {
  const parsed = URL.parse(`${url}`);
  return parsed?.protocol === 'blob:' ? parsed.pathname : '';
}

/** @param {any} blob */
function createObjectURL(blob) {
  if (!(blob instanceof require('buffer').Blob)) throw invalidArgType('obj', 'Blob', blob);
  const key = `nodedata:${require('crypto').randomUUID()}`;
  blobs.set(key, blob);
  return `blob:${key}`;
}

/** @param {unknown[]} args */
function revokeObjectURL(...args) {
  if (args.length === 0) throw missingArgs('url');
  blobs.delete(keyOf(args[0]));
}

/** @param {unknown} url */
function resolveObjectURL(url) {
  return blobs.get(keyOf(url));
}

module.exports = { createObjectURL, revokeObjectURL, resolveObjectURL };
