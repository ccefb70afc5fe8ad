// `Response`.
const { addReaders, toBody } = require('internal/web/fetch/body');
const { headersOf, toHeaderList } = require('internal/web/fetch/headers');
const {
  checkCount,
  dictionary,
  exposeUncloneable,
  illegalInvocation,
  parseUrl,
  showAs,
} = require('internal/web/fetch/idl');
const { INTERNAL, isObject } = require('internal/web/interface');

/** @param {number} status */
function isRedirect(status) {
  return (status >= 301 && status <= 303) || status === 307 || status === 308;
}

/** @param {number} status */
function forbidsBody(status) {
  return status === 204 || status === 205 || status === 304;
}

/** A response that was not fetched. @param {number} status @param {unknown} [headers] @returns {ResponseState} */
function madeHere(status, headers) {
  return {
    status,
    statusText: '',
    headers: toHeaderList(headers),
    body: null,
    type: 'default',
    url: undefined,
    redirected: false,
    isFrozen: false,
  };
}

/**
 * @param {unknown} body @param {unknown} givenInit @param {string} [type] the content type, if it is not the body's own
 */
function readResponse(body, givenInit, type) {
  const init = dictionary(givenInit, 'ResponseInit');
  const status = init?.status === undefined ? 200 : Number(init.status) & 0xffff;
  if (status < 200 || status > 599)
    throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  const state = madeHere(status, init?.headers);
  if (init?.statusText !== undefined) {
    state.statusText = `${init.statusText}`;
    if (/[^\t -~\x80-\xff]/.test(state.statusText)) throw new TypeError('Invalid statusText');
  }
  if (body === null) return state;
  if (type && !state.headers.has('content-type')) state.headers.append('content-type', type);
  state.body = toBody(body, state.headers);
  if (forbidsBody(status)) throw new TypeError(`Response constructor: Invalid response status code ${status}`);
  return state;
}

/** @type {(response: unknown) => ResponseState} */
let own;

class Response {
  /** @type {ResponseState} */
  #state;
  /** @type {ReturnType<typeof headersOf> | undefined} */
  #headers;

  static {
    own = (value) => {
      if (isObject(value) && #state in value) return value.#state;
      throw illegalInvocation();
    };
  }

  /** @param {unknown} [body] @param {unknown} [init] */
  constructor(body = null, init = undefined) {
    this.#state = body === INTERNAL ? /** @type {ResponseState} */ (init) : readResponse(body, init);
  }

  static error() {
    return new Response(INTERNAL, { ...madeHere(0), type: 'error', isFrozen: true });
  }

  /** @param {unknown} data @param {unknown} [init] */
  static json(data, init = undefined) {
    checkCount(arguments.length, 1, 'Response.json');
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    return new Response(INTERNAL, readResponse(text, init, 'application/json'));
  }

  /** @param {unknown} url */
  static redirect(url, status = 302) {
    checkCount(arguments.length, 1, 'Response.redirect');
    const location = parseUrl(`${url}`).href;
    if (!isRedirect(status & 0xffff)) throw new RangeError(`Invalid status code ${status & 0xffff}`);
    return new Response(INTERNAL, { ...madeHere(status & 0xffff, { location }), isFrozen: true });
  }

  get type() {
    return own(this).type;
  }

  get url() {
    return own(this).url?.href.split('#', 1)[0] ?? '';
  }

  get redirected() {
    return own(this).redirected;
  }

  get status() {
    return own(this).status;
  }

  get ok() {
    const { status } = own(this);
    return status >= 200 && status <= 299;
  }

  get statusText() {
    return own(this).statusText;
  }

  get headers() {
    const { headers, isFrozen } = own(this);
    return (this.#headers ??= headersOf(headers, isFrozen));
  }

  get body() {
    return own(this).body?.stream ?? null;
  }

  get bodyUsed() {
    return own(this).body?.isUsed ?? false;
  }

  clone() {
    const state = own(this);
    if (state.body?.isUnusable) throw new TypeError('Response.clone: Body has already been consumed.');
    return new Response(INTERNAL, { ...state, headers: state.headers.copy(), body: state.body?.clone() ?? null });
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { status, statusText, headers, body, bodyUsed, ok, redirected, type, url } = this;
    return showAs(
      'Response',
      { status, statusText, headers, body, bodyUsed, ok, redirected, type, url },
      depth,
      options,
    );
  }
}

addReaders(Response, own);
exposeUncloneable(Response);
for (const name of ['error', 'json', 'redirect']) Object.defineProperty(Response, name, { enumerable: true });

module.exports = { Response, forbidsBody, isRedirect };
