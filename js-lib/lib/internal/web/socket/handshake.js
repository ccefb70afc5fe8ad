// The HTTP request that opens a WebSocket.
const { hash, randomBytes } = require('crypto');
const { Exchange } = require('internal/web/fetch/exchange');
const BLOCKED_PORTS = require('internal/web/fetch/ports');
const { readRequest } = require('internal/web/fetch/request');

/** RFC 6455 has the server digest this after the client's key. */
const KEY_SUFFIX = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';

/** @param {number} status @param {HeaderList} headers @param {string} key @param {string[]} protocols */
function findFault(status, headers, key, protocols) {
  const protocol = headers.get('sec-websocket-protocol');
  if (status !== 101) return 'Received network error or non-101 status code.';
  if (protocols.length > 0 && protocol === null) return 'Server did not respond with sent protocols.';
  if (headers.get('upgrade')?.toLowerCase() !== 'websocket') return 'Server did not set Upgrade header to "websocket".';
  if (headers.get('connection')?.toLowerCase() !== 'upgrade')
    return 'Server did not set Connection header to "upgrade".';
  if (headers.get('sec-websocket-accept') !== hash('sha1', key + KEY_SUFFIX, 'base64')) {
    return 'Incorrect hash received in Sec-WebSocket-Accept header.';
  }
  if (headers.has('sec-websocket-extensions')) return 'Sec-WebSocket-Extensions header does not match.';
  return protocol === null || protocols.includes(protocol)
    ? undefined
    : 'Protocol was not set in the opening handshake.';
}

/**
 * Calls back once, and never at once, unless the function that it returns is called first.
 * @param {URL} url @param {string[]} protocols @param {unknown} headers
 * @param {(socket: Duplex, rest: Buffer, protocol: string) => void} opened @param {(error: Error) => void} failed
 */
function shakeHands(url, protocols, headers, opened, failed) {
  const target = new URL(url.href.replace(/^ws/, 'http'));
  target.username = target.password = '';
  const request = readRequest(target.href, { headers });
  const key = randomBytes(16).toString('base64');
  request.headers.set('upgrade', 'websocket');
  request.headers.set('sec-websocket-key', key);
  request.headers.set('sec-websocket-version', '13');
  protocols.forEach((name) => request.headers.append('sec-websocket-protocol', name));
  request.headers.addDefaults('websocket', url.protocol === 'wss:');
  require('internal/web/fetch/policies').addCacheHeaders('no-store', request.headers);

  /** @type {Flow | undefined} */
  let flow;
  let isOver = false;
  let protocol = '';
  const abandon = () => {
    isOver = true;
    flow?.abort(undefined);
  };
  const fail = (/** @type {Error} */ error) => {
    if (isOver) return;
    abandon();
    queueMicrotask(() => failed(error));
  };
  /** @type {Receiver} */
  const receiver = {
    onHead(status, _text, answer) {
      const fault = findFault(status, answer, key, protocols);
      if (fault) fail(new TypeError(fault));
      protocol = answer.get('sec-websocket-protocol') ?? '';
    },
    onUpgrade: (socket, rest) => queueMicrotask(() => (isOver ? socket.destroy() : opened(socket, rest, protocol))),
    onBody: () => true,
    onEnd() {},
    onError: (cause) => fail(new TypeError('Received network error or non-101 status code.', { cause })),
  };
  try {
    if (BLOCKED_PORTS.has(url.port)) throw new Error('bad port');
    flow = new Exchange(request, receiver);
  } catch (error) {
    receiver.onError(error);
  }
  return abandon;
}

module.exports = { shakeHands };
