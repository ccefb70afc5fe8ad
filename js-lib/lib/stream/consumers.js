/** @typedef {AsyncIterable<any>} Source */

/**
 * As a `Blob` would take it: bytes stay bytes, and anything else becomes text.
 * @param {unknown} chunk
 * @returns {Buffer}
 */
function toBuffer(chunk) {
  if (ArrayBuffer.isView(chunk)) return Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  return Buffer.from(internalBinding('types').isAnyArrayBuffer(chunk) ? chunk : `${chunk}`);
}

/** @param {Source} source @returns {Promise<Buffer>} */
async function buffer(source) {
  const chunks = [];
  for await (const chunk of source) chunks.push(toBuffer(chunk));
  // Not `Buffer.concat`, whose result may share its memory with other buffers.
  const whole = Buffer.alloc(chunks.reduce((total, chunk) => total + chunk.length, 0));
  chunks.reduce((offset, chunk) => offset + chunk.copy(whole, offset), 0);
  return whole;
}

/** @param {Source} source */
async function bytes(source) {
  return new Uint8Array((await buffer(source)).buffer);
}

/** @param {Source} source */
async function arrayBuffer(source) {
  return (await buffer(source)).buffer;
}

/** @param {Source} source */
async function blob(source) {
  const { Blob } = require('internal/buffer/blob');
  return new Blob([await buffer(source)]);
}

/** @param {Source} source */
async function text(source) {
  const decoder = new TextDecoder();
  const parts = [];
  for await (const chunk of source) {
    parts.push(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }));
  }
  return parts.join('') + decoder.decode();
}

/** @param {Source} source */
async function json(source) {
  return JSON.parse(await text(source));
}

module.exports = { arrayBuffer, blob, buffer, bytes, json, text };
