// Lists of application protocols, which Node keeps in their wire form: each name after a byte with its length.

const { invalidArgValue, nodeError } = internalBinding('errors');

/** @param {string} protocol @param {number} index */
function encode(protocol, index) {
  const name = Buffer.from(protocol);
  if (name.length === 0) throw invalidArgValue(`protocols[${index}]`, protocol, 'must be a non-empty string');
  if (name.length <= 255) return [Buffer.of(name.length), name];
  const message = `The byte length of the protocol at index ${index} exceeds the maximum length. It must be <= 255.`;
  throw nodeError('ERR_OUT_OF_RANGE', `${message} Received ${name.length}`);
}

/**
 * Sets `target.ALPNProtocols`.
 * @param {string[] | ArrayBufferView | undefined} protocols @param {{ ALPNProtocols?: unknown }} target
 */
function convertALPNProtocols(protocols, target) {
  if (Array.isArray(protocols)) {
    target.ALPNProtocols = Buffer.concat(protocols.flatMap(encode));
  } else if (ArrayBuffer.isView(protocols)) {
    const list = Buffer.from(new Uint8Array(protocols.buffer, protocols.byteOffset, protocols.byteLength));
    protocolNames(list);
    target.ALPNProtocols = list;
  }
}

/** The names in a list, which must be whole. @param {unknown} list */
function protocolNames(list) {
  const names = [];
  for (let start = 0; list instanceof Uint8Array && start < list.length; start += 1 + list[start]) {
    if (list[start] === 0) throw invalidArgValue('ALPNProtocols', list, 'must not contain zero-length protocol');
    if (start + list[start] >= list.length) throw invalidArgValue('ALPNProtocols', list, 'contains truncated protocol');
    names.push(list.subarray(start + 1, start + 1 + list[start]));
  }
  return names;
}

module.exports = { convertALPNProtocols, protocolNames };
