// `Request`, and the reading of the arguments that it shares with `fetch`.
const { addReaders, toBody } = require('internal/web/fetch/body');
const { headersOf, toHeaderList } = require('internal/web/fetch/headers');
const {
  checkCount,
  dictionary,
  exposeUncloneable,
  illegalInvocation,
  oneOf,
  parseUrl,
  showAs,
} = require('internal/web/fetch/idl');
const { INTERNAL, isObject } = require('internal/web/interface');

const STANDARD_METHODS = ['GET', 'POST', 'PUT', 'DELETE', 'HEAD', 'OPTIONS'];
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

let hasWarnedOfPatch = false;

/** Shared by every request that changes none of them. @type {RequestSettings} */
const DEFAULTS = {
  referrer: 'about:client',
  referrerPolicy: '',
  mode: 'cors',
  credentials: 'same-origin',
  cache: 'default',
  redirect: 'follow',
  integrity: '',
  keepalive: false,
  dispatcher: undefined,
};

/** @param {...string} choices @returns {(value: unknown) => string} */
function choice(...choices) {
  return (value) => oneOf(value, choices, 'RequestInit');
}

/** @param {unknown} value */
function toReferrer(value) {
  if (`${value}` === '') return '';
  try {
    return new URL(value).href;
  } catch (cause) {
    throw new TypeError(`Referrer "${value}" is not a valid URL.`, { cause });
  }
}

/** How each setting is read. @type {[name: string, read: (value: unknown) => unknown][]} */
const SETTINGS = [
  ['referrer', toReferrer],
  [
    'referrerPolicy',
    choice(
      '',
      'no-referrer',
      'no-referrer-when-downgrade',
      'same-origin',
      'origin',
      'strict-origin',
      'origin-when-cross-origin',
      'strict-origin-when-cross-origin',
      'unsafe-url',
    ),
  ],
  ['mode', choice('navigate', 'same-origin', 'no-cors', 'cors')],
  ['credentials', choice('omit', 'same-origin', 'include')],
  ['cache', choice('default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached')],
  ['redirect', choice('follow', 'manual', 'error')],
  ['integrity', String],
  ['keepalive', Boolean],
  ['dispatcher', (value) => value],
];

/** @param {Record<string, unknown>} init @param {RequestSettings} inherited */
function readSettings(init, inherited) {
  let settings = inherited;
  for (let index = 0; index < SETTINGS.length; index++) {
    const value = init[SETTINGS[index][0]];
    if (value !== undefined) settings = { ...settings, [SETTINGS[index][0]]: SETTINGS[index][1](value) };
  }
  if (init.window !== undefined && init.window !== null) throw new TypeError("'window' option 'client' must be null");
  if (init.duplex !== undefined) oneOf(init.duplex, ['half'], 'RequestInit');
  if (init.priority !== undefined) oneOf(init.priority, ['high', 'low', 'auto'], 'RequestInit');
  if (settings.mode === 'navigate') throw new TypeError('Request constructor: invalid request mode navigate.');
  if (settings.cache === 'only-if-cached' && settings.mode !== 'same-origin') {
    throw new TypeError("'only-if-cached' can be set only with 'same-origin' mode");
  }
  return settings;
}

/** @param {string} method */
function normalizeMethod(method) {
  if (STANDARD_METHODS.includes(method)) return method;
  if (!TOKEN.test(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  const upper = method.toUpperCase();
  if (['CONNECT', 'TRACE', 'TRACK'].includes(upper)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  if (method === 'patch' && !hasWarnedOfPatch) {
    hasWarnedOfPatch = true;
    const advice =
      'Using `patch` is highly likely to result in a `405 Method Not Allowed`. `PATCH` is much more likely to succeed.';
    process.emitWarning(advice, { code: 'UNDICI-FETCH-patch' });
  }
  return STANDARD_METHODS.includes(upper) ? upper : method;
}

/** @param {unknown} signal */
function checkSignal(signal) {
  if (signal === null) return undefined;
  if (signal instanceof AbortSignal) return signal;
  throw new TypeError(
    `RequestInit: Expected signal ("${internalBinding('inspect').inspect(signal)}") to be an instance of AbortSignal.`,
  );
}

/** @param {RequestState} state @param {Record<string, unknown>} init */
function applyInit(state, init) {
  const { method, body, signal } = init;
  state.settings = readSettings(init, state.settings);
  if (method !== undefined) state.method = normalizeMethod(`${method}`);
  if (state.settings.mode === 'no-cors' && !['GET', 'HEAD', 'POST'].includes(state.method)) {
    throw new TypeError(`'${state.method} is unsupported in no-cors mode.`);
  }
  if (signal !== undefined) state.signal = checkSignal(signal);
  const hasBody = body !== undefined && body !== null;
  if ((hasBody || state.body) && (state.method === 'GET' || state.method === 'HEAD')) {
    throw new TypeError('Request with GET/HEAD method cannot have body.');
  }
  if (!hasBody) return;
  state.body = toBody(body, state.headers);
  if (state.body.content) return;
  if (state.settings.keepalive) throw new TypeError('keepalive');
  if (init.duplex === undefined) throw new TypeError('RequestInit: duplex option is required when sending a body.');
}

/** @param {string} text */
function toRequestUrl(text) {
  const url = parseUrl(text);
  if (url.username || url.password) {
    throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${text}`);
  }
  return url;
}

/**
 * The state of a new request. It takes over the body of `input`, if that is a Request.
 * @param {unknown} input @param {unknown} givenInit
 */
function readRequest(input, givenInit) {
  const base = typeof input === 'string' ? undefined : stateOf(input);
  const init = dictionary(givenInit, 'RequestInit');
  const headers = init?.headers;
  /** @type {RequestState} */
  const state = {
    method: base ? base.method : 'GET',
    url: base ? base.url : toRequestUrl(`${input}`),
    headers: base && headers === undefined ? base.headers.copy() : toHeaderList(headers),
    body: base ? base.body : null,
    signal: base?.signal,
    settings: base ? base.settings : DEFAULTS,
  };
  if (init) applyInit(state, init);
  if (state.body && state.body === base?.body) {
    if (state.body.isUnusable)
      throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
    state.body = state.body.take();
  }
  return state;
}

/** @type {(value: unknown) => RequestState | undefined} */
let stateOf;

/** @param {unknown} request */
function own(request) {
  const state = stateOf(request);
  if (!state) throw illegalInvocation();
  return state;
}

class Request {
  /** @type {RequestState} */
  #state;
  /** @type {ReturnType<typeof headersOf> | undefined} */
  #headers;
  /** @type {AbortSignal | undefined} */
  #signal;

  static {
    stateOf = (value) => (isObject(value) && #state in value ? value.#state : undefined);
  }

  /** @param {unknown} input @param {unknown} [init] */
  constructor(input, init = undefined) {
    if (input === undefined) checkCount(arguments.length, 1, 'Request constructor');
    this.#state = input === INTERNAL ? /** @type {RequestState} */ (init) : readRequest(input, init);
  }

  get method() {
    return own(this).method;
  }

  get url() {
    return own(this).url.href;
  }

  get headers() {
    const { headers } = own(this);
    return (this.#headers ??= headersOf(headers));
  }

  get signal() {
    const { signal } = own(this);
    return (this.#signal ??= AbortSignal.any(signal ? [signal] : []));
  }

  get body() {
    return own(this).body?.stream ?? null;
  }

  get bodyUsed() {
    return own(this).body?.isUsed ?? false;
  }

  clone() {
    const state = own(this);
    if (state.body?.isUnusable) throw new TypeError('unusable');
    return new Request(INTERNAL, { ...state, headers: state.headers.copy(), body: state.body?.clone() ?? null });
  }

  /** @type {CustomInspect} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const names = [
      'method',
      'url',
      'headers',
      'destination',
      ...SHOWN_SETTINGS,
      'isReloadNavigation',
      'isHistoryNavigation',
      'signal',
    ];
    return showAs('Request', Object.fromEntries(names.map((name) => [name, Reflect.get(this, name)])), depth, options);
  }
}

const SHOWN_SETTINGS = Object.keys(DEFAULTS).filter((name) => name !== 'dispatcher');
const FIXED = { destination: '', isReloadNavigation: false, isHistoryNavigation: false, duplex: 'half' };

for (const name of [...SHOWN_SETTINGS, ...Object.keys(FIXED)]) {
  const holder = {
    /** @returns {unknown} */
    get [name]() {
      return Reflect.get(own(this).settings, name) ?? Reflect.get(FIXED, name);
    },
  };
  Object.defineProperties(Request.prototype, Object.getOwnPropertyDescriptors(holder));
}
addReaders(Request, own);
exposeUncloneable(Request);

module.exports = { DEFAULTS, Request, readRequest };
