// Fetching what is not on a network: `data:` and `blob:` URLs.
const { Body } = require('internal/web/fetch/body');
const { toHeaderList } = require('internal/web/fetch/headers');
const { parseMediaType } = require('internal/web/fetch/media-type');

/** @typedef {{ status: number, statusText: string, headers: HeaderList, body: InstanceType<typeof Body> }} Found */

/** @param {URL} url @returns {Found} */
function fromData(url) {
  const parts = /^data:([^,#]*?)(; *base64)? *,([^#]*)/i.exec(url.href);
  if (!parts) throw new Error('failed to fetch the data URL');
  let bytes = internalBinding('url').unescapeBuffer(parts[3]);
  if (parts[2]) {
    try {
      bytes = Buffer.from(require('buffer').atob(bytes.toString('latin1')), 'latin1');
    } catch {
      throw new Error('failed to fetch the data URL');
    }
  }
  const given = parts[1].trim();
  const type = parseMediaType(given.startsWith(';') ? `text/plain${given}` : given) ?? 'text/plain;charset=US-ASCII';
  return {
    status: 200,
    statusText: 'OK',
    headers: toHeaderList({ 'Content-Type': type }),
    body: new Body(new Uint8Array(bytes)),
  };
}

/** @param {string} range @param {number} size @returns {[first: number, last: number]} */
function readRange(range, size) {
  const [, from, to] = /^bytes\s*=\s*(\d*)\s*-\s*(\d*)$/.exec(range) ?? [];
  if (!from && !to) throw new Error('invalid range');
  if (!from) return [Math.max(0, size - Number(to)), size - 1];
  if (Number(from) >= size) throw new Error("Range start is greater than the blob's size.");
  if (to && Number(to) < Number(from)) throw new Error('invalid range');
  return [Number(from), to ? Math.min(Number(to), size - 1) : size - 1];
}

/** @param {RequestState} request @returns {Found} */
function fromBlob({ url, method, headers }) {
  const whole = require('internal/url/object_urls').resolveObjectURL(url);
  if (method !== 'GET' || !whole || url.search) throw new Error('invalid method');
  const range = headers.get('range');
  const [first, last] = range === null ? [0, whole.size - 1] : readRange(range, whole.size);
  const blob = whole.slice(first, last + 1);
  const found = toHeaderList({ 'content-length': blob.size, 'content-type': whole.type });
  if (range === null) return { status: 200, statusText: 'OK', headers: found, body: new Body(blob) };
  found.append('content-range', `bytes ${first}-${last}/${whole.size}`);
  return { status: 206, statusText: 'Partial Content', headers: found, body: new Body(blob) };
}

/** Throws the cause of the failure. @param {RequestState} request */
function fetchLocal(request) {
  const { protocol } = request.url;
  if (protocol === 'data:') return fromData(request.url);
  if (protocol === 'blob:') return fromBlob(request);
  if (protocol === 'about:') throw new Error('about scheme is not supported');
  throw new Error(protocol === 'file:' ? 'not implemented... yet...' : 'unknown scheme');
}

module.exports = { fetchLocal };
