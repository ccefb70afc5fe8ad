// What the client and the server share.

const { invalidArgValue, nodeError } = internalBinding('errors');
const { flag } = internalBinding('process');
const { checkBoolean, checkInteger, checkOneOf } = internalBinding('validate');

const MAX_HEADER_SIZE = Number(flag('--max-http-header-size') ?? 16 * 1024);
const IS_LENIENT_BY_DEFAULT = Boolean(flag('--insecure-http-parser'));
const IS_DEBUGGING = Boolean(process.env.NODE_DEBUG);

/** @param {string} message */
function connectionReset(message) {
  return Object.assign(new Error(message), { code: 'ECONNRESET' });
}

/** @param {string} action what was to be done to the headers */
function headersSent(action) {
  return nodeError('ERR_HTTP_HEADERS_SENT', action);
}

let warnedOfLenience = false;

/**
 * What a parser accepts, from the options of a server or a request.
 * @param {Http.ParserSettings} owner @returns {Http.ParserOptions}
 */
function parserOptions(owner) {
  const isUnspecified = owner.insecureHTTPParser === undefined && owner.httpValidation === undefined;
  const lenientByFlag = isUnspecified && IS_LENIENT_BY_DEFAULT;
  if (lenientByFlag && !warnedOfLenience) {
    warnedOfLenience = true;
    process.emitWarning('Using insecure HTTP parsing');
  }
  return {
    maxHeaderSize: owner.maxHeaderSize || MAX_HEADER_SIZE,
    lenient: lenientByFlag || owner.insecureHTTPParser === true || owner.httpValidation === 'insecure',
    relaxed: owner.httpValidation === 'relaxed',
    maxHeadersCount: typeof owner.maxHeadersCount === 'number' ? owner.maxHeadersCount : 1000,
    joinDuplicateHeaders: Boolean(owner.joinDuplicateHeaders),
  };
}

/**
 * Checks the parser's options and copies them to a server or a request.
 * @param {Http.ParserSettings} owner @param {Http.ParserSettings} options
 */
function adoptParserOptions(owner, { maxHeaderSize, insecureHTTPParser, httpValidation, joinDuplicateHeaders }) {
  if (httpValidation !== undefined) {
    checkOneOf(httpValidation, 'options.httpValidation', ['strict', 'relaxed', 'insecure']);
    const conflict = 'cannot be used together with options.insecureHTTPParser';
    if (insecureHTTPParser !== undefined) throw invalidArgValue('options.httpValidation', httpValidation, conflict);
  }
  if (maxHeaderSize !== undefined) checkInteger(maxHeaderSize, 'maxHeaderSize', 0);
  if (insecureHTTPParser !== undefined) checkBoolean(insecureHTTPParser, 'options.insecureHTTPParser');
  if (joinDuplicateHeaders !== undefined) checkBoolean(joinDuplicateHeaders, 'options.joinDuplicateHeaders');
  owner.maxHeaderSize = maxHeaderSize;
  owner.insecureHTTPParser = insecureHTTPParser;
  owner.httpValidation = httpValidation;
  owner.joinDuplicateHeaders = joinDuplicateHeaders;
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

module.exports = {
  MAX_HEADER_SIZE,
  adoptParserOptions,
  closeAfterWrites,
  connectionReset,
  debug,
  headersSent,
  parserOptions,
};
