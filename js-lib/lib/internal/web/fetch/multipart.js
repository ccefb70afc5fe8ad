// Forms on the wire: `multipart/form-data` both ways, and reading `application/x-www-form-urlencoded`.
const { Blob, File } = require('internal/buffer/blob');
const { FormData } = require('internal/web/fetch/form-data');

const PARAMETER = /;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))/g;

/** @param {string} text */
function withCrlf(text) {
  return text.replace(/\r\n?|\n/g, '\r\n');
}

/** @param {string} name */
function quoted(name) {
  return `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;
}

/**
 * Files are not copied: the Blob shares their parts.
 * @param {Iterable<[string, string | InstanceType<typeof File>]>} form
 */
function encodeForm(form) {
  const boundary = `----formdata-minode-${require('crypto').randomBytes(12).toString('hex')}`;
  const parts = [];
  for (const [name, value] of form) {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCrlf(name))}`;
    if (typeof value === 'string') {
      parts.push(`${head}\r\n\r\n${withCrlf(value)}\r\n`);
    } else {
      const filename = value.name ? `; filename=${quoted(value.name)}` : '';
      parts.push(
        `${head}${filename}\r\nContent-Type: ${value.type || 'application/octet-stream'}\r\n\r\n`,
        value,
        '\r\n',
      );
    }
  }
  return { blob: new Blob([...parts, `--${boundary}--\r\n`]), type: `multipart/form-data; boundary=${boundary}` };
}

/** The name and file name in a `Content-Disposition`. @param {string} disposition */
function readDisposition(disposition) {
  if (!/^form-data\s*;/i.test(disposition)) throw new TypeError('expected form-data for content-disposition header');
  const found = new Map();
  for (const [, key, inQuotes, bare] of disposition.matchAll(PARAMETER)) {
    found.set(key.toLowerCase(), (inQuotes ?? bare).replace(/%(?:0A|0D|22)/gi, decodeURIComponent));
  }
  const extended = /^utf-8'[^']*'(.*)/i.exec(found.get('filename*') ?? '');
  if (!found.has('name')) throw new TypeError('header name is null');
  return { name: found.get('name'), filename: extended ? decodeURIComponent(extended[1]) : found.get('filename') };
}

/** @param {Buffer} part its headers and its content @param {InstanceType<typeof FormData>} form */
function addPart(part, form) {
  const headEnd = part.indexOf('\r\n\r\n');
  if (headEnd < 0) throw new TypeError('expected CRLF');
  const headers = new Map();
  for (const line of part.toString('utf8', 0, headEnd).split('\r\n')) {
    const colon = line.indexOf(':');
    if (colon < 0) throw new TypeError('expected :');
    headers.set(line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim());
  }
  const { name, filename } = readDisposition(headers.get('content-disposition') ?? '');
  let content = part.subarray(headEnd + 4);
  if (headers.get('content-transfer-encoding') === 'base64')
    content = Buffer.from(content.toString('latin1'), 'base64');
  const type = headers.get('content-type') ?? 'text/plain';
  form.append(name, filename === undefined ? content.toString() : new File([content], filename, { type }));
}

/** @param {Buffer} bytes @param {string | null} boundary @param {InstanceType<typeof FormData>} form */
function addParts(bytes, boundary, form) {
  if (!boundary) throw new TypeError('missing boundary in content-type header');
  const delimiter = `\r\n--${boundary}`;
  // The first delimiter may do without its line break, and may follow a preamble.
  let position = bytes.indexOf(delimiter.slice(2));
  if (position < 0) throw new TypeError('no boundary found in multipart body');
  position += delimiter.length - 2;
  for (let next; (next = bytes.toString('latin1', position, position + 2)) !== '--';) {
    if (next !== '\r\n') throw new TypeError('expected CRLF');
    const end = bytes.indexOf(delimiter, position);
    if (end < 0) throw new TypeError('expected boundary after body');
    addPart(bytes.subarray(position + 2, end), form);
    position = end + delimiter.length;
  }
}

/** @param {Buffer} bytes @param {{ essence: string, params: { get(name: string): string | null } } | undefined} type */
function decodeForm(bytes, type) {
  const form = new FormData();
  if (type?.essence === 'application/x-www-form-urlencoded') {
    for (const [name, value] of new URLSearchParams(bytes.toString())) form.append(name, value);
  } else if (type?.essence === 'multipart/form-data') {
    try {
      addParts(bytes, type.params.get('boundary'), form);
    } catch (cause) {
      throw new TypeError('Failed to parse body as FormData.', { cause });
    }
  } else {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  return form;
}

module.exports = { decodeForm, encodeForm };
