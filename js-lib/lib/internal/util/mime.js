// Media types, as the WHATWG MIME Sniffing standard parses and serialises them.

const { nodeError } = internalBinding('errors');

const NOT_TOKEN = /[^!#$%&'*+\-.^_`|~A-Za-z0-9]/;
const NOT_QUOTABLE = /[^\t -~\x80-\xff]/;
const OUTER_SPACE = /^[\t\n\r ]+|[\t\n\r ]+$/g;
const TRAILING_SPACE = /[\t\n\r ]+$/;
/** A name, then a quoted value (whose closing quote may be missing) or a bare one. */
const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\[^]?)*)"?[^;]*|([^;]*)))?/g;

/** @param {string} part @param {string} source @param {number} position Where the fault is, or -1. */
function syntaxError(part, source, position) {
  const place = position < 0 ? '' : ` at ${position}`;
  return nodeError('ERR_INVALID_MIME_SYNTAX', part, source, place);
}

/** @param {string} text @param {string} part @param {string} [source] */
function toToken(text, part, source = text) {
  const fault = text.search(NOT_TOKEN);
  if (text === '' || fault >= 0) throw syntaxError(part, source, fault);
  return text.toLowerCase();
}

/** @param {string} value */
function quoteIfNeeded(value) {
  return value === '' || NOT_TOKEN.test(value) ? `"${value.replace(/["\\]/g, '\\$&')}"` : value;
}

class MIMEParams {
  /** @type {Map<string, string>} */
  #values = new Map();

  /** @param {string} name */
  delete(name) {
    this.#values.delete(name);
  }

  /** @param {string} name */
  get(name) {
    return this.#values.get(name) ?? null;
  }

  /** @param {string} name */
  has(name) {
    return this.#values.has(name);
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    name = `${name}`;
    value = `${value}`;
    toToken(name, 'parameter name');
    const fault = value.search(NOT_QUOTABLE);
    if (fault >= 0) throw syntaxError('parameter value', value, fault);
    this.#values.set(name, value);
  }

  *entries() {
    yield* this.#values.entries();
  }

  *keys() {
    yield* this.#values.keys();
  }

  *values() {
    yield* this.#values.values();
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    return Array.from(this.#values, ([name, value]) => `${name}=${quoteIfNeeded(value)}`).join(';');
  }

  toJSON() {
    return this.toString();
  }
}

class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  /** @param {unknown} input */
  constructor(input) {
    const source = `${input}`;
    const parts = /^([^/]*)\/([^;]*)([^]*)$/.exec(source.replace(OUTER_SPACE, ''));
    if (parts === null) throw syntaxError('type', source, source.search(NOT_TOKEN));
    this.#type = toToken(parts[1], 'type', source);
    this.#subtype = toToken(parts[2].replace(TRAILING_SPACE, ''), 'subtype', source);
    for (const [, name, quoted, bare] of parts[3].matchAll(PARAMETER)) {
      const value = quoted?.replace(/\\([^])/g, '$1') ?? (bare?.replace(TRAILING_SPACE, '') || undefined);
      const isValid = name !== '' && !NOT_TOKEN.test(name) && value !== undefined && !NOT_QUOTABLE.test(value);
      if (isValid && !this.#params.has(name.toLowerCase())) this.#params.set(name.toLowerCase(), value);
    }
  }

  /** Null if `input` is no media type. @param {unknown} input */
  static parse(input) {
    const source = `${input}`;
    try {
      return new MIMEType(source);
    } catch {
      return null;
    }
  }

  get type() {
    return this.#type;
  }

  set type(type) {
    this.#type = toToken(`${type}`, 'type');
  }

  get subtype() {
    return this.#subtype;
  }

  set subtype(subtype) {
    this.#subtype = toToken(`${subtype}`, 'subtype');
  }

  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }

  get params() {
    return this.#params;
  }

  toString() {
    const params = this.#params.toString();
    return params === '' ? this.essence : `${this.essence};${params}`;
  }

  toJSON() {
    return this.toString();
  }
}

module.exports = { MIMEType, MIMEParams };
