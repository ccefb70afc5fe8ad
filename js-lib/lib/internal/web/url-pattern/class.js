// `URLPattern`.
const { nodeError } = internalBinding('errors');
const { exposeUncloneable } = require('internal/shared/web-class');
const { isObject } = require('internal/web/interface');
const { DEFAULT_PORTS, canonical } = require('internal/web/url-pattern/canonical');
const { Component } = require('internal/web/url-pattern/component');
const { splitPattern } = require('internal/web/url-pattern/split');
const { escapePattern } = require('internal/web/url-pattern/tokens');

/** Text for some of the components, and perhaps a `baseURL`. @typedef {Record<string, string>} Pieces */

const NAMES = ['protocol', 'username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash'];
/** A component comes from the base only if none up to it is given. */
const INHERITED = ['protocol', 'hostname', 'port', 'pathname', 'search', 'hash'];

/** @param {string} message */
const wrongType = (message) => nodeError('ERR_INVALID_ARG_TYPE', message);

/** @param {object} init @returns {Pieces} */
function readPieces(init) {
  const entries = [...NAMES, 'baseURL'].map((name) => [name, Reflect.get(init, name)]);
  return Object.fromEntries(entries.filter(([, value]) => typeof value === 'string'));
}

/** @param {URL} url @returns {Pieces} */
function piecesOf({ protocol, username, password, hostname, port, pathname, search, hash }) {
  return {
    protocol: protocol.slice(0, -1),
    username,
    password,
    hostname,
    port,
    pathname,
    search: search.slice(1),
    hash: hash.slice(1),
  };
}

/** Strips delimiters, and fills in from the base. @param {Pieces} given @param {boolean} isPattern @returns {Pieces} */
function resolve({ baseURL, ...given }, isPattern) {
  if (given.protocol?.endsWith(':')) given.protocol = given.protocol.slice(0, -1);
  if (given.search?.startsWith('?')) given.search = given.search.slice(1);
  if (given.hash?.startsWith('#')) given.hash = given.hash.slice(1);
  if (baseURL === undefined) return given;

  const base = piecesOf(new URL(baseURL));
  if (isPattern) NAMES.forEach((name) => (base[name] = escapePattern(base[name])));
  const firstGiven = INHERITED.findIndex((name) => name in given);
  const names = INHERITED.slice(0, firstGiven < 0 ? undefined : firstGiven);
  if (!isPattern && names.includes('port') && !('username' in given)) names.push('username', 'password');
  const isAbsolute = (isPattern ? /^[\\{]?\// : /^\//).test(given.pathname ?? '/');
  if (!isAbsolute && base.pathname.startsWith('/'))
    given.pathname = base.pathname.replace(/[^/]*$/, '') + given.pathname;
  return { ...Object.fromEntries(names.map((name) => [name, base[name]])), ...given };
}

/** @param {Pieces} pieces */
function dropDefaultPort(pieces) {
  if (pieces.port && DEFAULT_PORTS.get(pieces.protocol) === pieces.port) pieces.port = '';
}

/** @param {string} protocol a pattern */
function isSpecial(protocol) {
  const { regexp } = new Component(protocol, canonical.protocol);
  return DEFAULT_PORTS.keys().some((scheme) => regexp.test(scheme));
}

/** @param {Pieces} pieces @param {boolean} ignoreCase */
function compile(pieces, ignoreCase) {
  dropDefaultPort(pieces);
  const make = (/** @type {string} */ name) => {
    const pattern = pieces[name] ?? '*';
    if (name === 'hostname')
      return new Component(pattern, canonical[/^[\\{]?\[./.test(pattern) ? 'ipv6' : name], { delimiter: '.' });
    if (name !== 'pathname')
      return new Component(pattern, canonical[name], {
        ignoreCase: ignoreCase && (name === 'search' || name === 'hash'),
      });
    if (!isSpecial(pieces.protocol ?? '*')) return new Component(pattern, canonical.opaquePath, { ignoreCase });
    return new Component(pattern, canonical.pathname, { delimiter: '/', prefix: '/', ignoreCase });
  };
  return Object.fromEntries(NAMES.map((name) => [name, make(name)]));
}

/**
 * The components of what is to be matched. Throws if it is no URL.
 * @param {string | Pieces} input @param {string} [base]
 */
function toSubject(input, base) {
  if (typeof input === 'string') return piecesOf(new URL(input, base));
  const given = resolve(input, false);
  /** @type {Pieces} */
  const subject = {};
  for (const name of NAMES) {
    const isOpaque = name === 'pathname' && subject.protocol && !DEFAULT_PORTS.has(subject.protocol);
    subject[name] = given[name] ? canonical[isOpaque ? 'opaquePath' : name](given[name]) : '';
  }
  dropDefaultPort(subject);
  return subject;
}

/** @type {(pattern: URLPattern) => Record<string, InstanceType<typeof Component>>} */
let componentsOf;

class URLPattern {
  #components;

  static {
    componentsOf = (pattern) => pattern.#components;
  }

  /** @param {unknown} [input] @param {unknown} [second] a base URL, or the options @param {unknown} [third] */
  constructor(input = {}, second = undefined, third = undefined) {
    if (typeof input !== 'string' && input !== null && !isObject(input))
      throw wrongType('Input must be an object or a string');
    const baseURL = typeof second === 'string' ? second : undefined;
    const options = (baseURL === undefined && third === undefined ? second : third) ?? {};
    if (!isObject(options))
      throw wrongType(second === options ? 'second argument must be a string or object' : 'options must be an object');
    const ignoreCase = Boolean(Reflect.get(options, 'ignoreCase'));
    const given = typeof input === 'string' ? input : readPieces(input ?? {});
    try {
      const pieces = typeof given === 'string' ? splitPattern(given, isSpecial) : given;
      if (typeof given !== 'string' && baseURL !== undefined) throw new TypeError('The base belongs in the object');
      if (baseURL !== undefined) pieces.baseURL = baseURL;
      else if (typeof given === 'string' && pieces.protocol === undefined)
        throw new TypeError('A relative pattern needs a base');
      this.#components = compile(resolve(pieces, true), ignoreCase);
    } catch {
      throw nodeError('ERR_INVALID_URL_PATTERN');
    }
  }

  get hasRegExpGroups() {
    return NAMES.some((name) => this.#components[name].hasRegExpGroups);
  }

  /** @param {unknown} given @param {unknown} base */
  #read(given, base) {
    if (typeof given !== 'string' && given !== null && !isObject(given))
      throw wrongType('URLPattern input needs to be a string or an object');
    if (base !== undefined && typeof base !== 'string') throw wrongType('baseURL must be a string');
    if (base !== undefined && typeof given !== 'string') throw wrongType('baseURL cannot be given with an object');
    const input = typeof given === 'string' ? given : readPieces(given ?? {});
    try {
      return { inputs: base === undefined ? [input] : [input, base], subject: toSubject(input, base) };
    } catch {
      return undefined;
    }
  }

  /** @param {unknown} [input] @param {unknown} [base] */
  exec(input = {}, base = undefined) {
    const read = this.#read(input, base);
    if (!read) return null;
    const result = Object.create(null);
    for (const name of [...NAMES, 'inputs'].sort()) {
      result[name] = name === 'inputs' ? read.inputs : this.#components[name].match(read.subject[name]);
      if (!result[name]) return null;
    }
    return result;
  }

  /** @param {unknown} [input] @param {unknown} [base] */
  test(input = {}, base = undefined) {
    const subject = this.#read(input, base)?.subject;
    return subject !== undefined && NAMES.every((name) => this.#components[name].regexp.test(subject[name]));
  }
}

for (const name of NAMES) {
  /** @this {URLPattern} */
  const get = function () {
    return componentsOf(this)[name].text;
  };
  Object.defineProperty(URLPattern.prototype, name, { get, configurable: true });
}
exposeUncloneable(URLPattern);

module.exports = { URLPattern };
