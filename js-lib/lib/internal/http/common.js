// What the client and the server share.

const { nodeError } = internalBinding('errors');
const { flag } = internalBinding('process');

const MAX_HEADER_SIZE = Number(flag('--max-http-header-size') ?? 16 * 1024);
const IS_DEBUGGING = Boolean(process.env.NODE_DEBUG);

internalBinding('http').setParserDefaults(MAX_HEADER_SIZE, Boolean(flag('--insecure-http-parser')));

/** @param {string} message */
function connectionReset(message) {
  return Object.assign(new Error(message), { code: 'ECONNRESET' });
}

/** @param {string} action what was to be done to the headers */
function headersSent(action) {
  return nodeError('ERR_HTTP_HEADERS_SENT', action);
}

/** Logs under `NODE_DEBUG=http`. @param {...unknown} parts */
function debug(...parts) {
  if (IS_DEBUGGING) require('internal/util/debuglog').debuglog('http')(...parts);
}

/** Ends a connection once what was written has left. @param {Net.Socket} socket */
function closeAfterWrites(socket) {
  if (typeof socket.destroySoon === 'function') socket.destroySoon();
  else /** @type {Writable} */ (socket).end();
}

module.exports = { IS_DEBUGGING, MAX_HEADER_SIZE, closeAfterWrites, connectionReset, debug, headersSent };
