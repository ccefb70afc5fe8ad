const { defineConstants, exposeWebClass, invalidThis } = require('internal/shared/web-class');

/** The legacy constants in the order of their codes, from 1, each with the name that still has that code. */
const LEGACY = [
  ['INDEX_SIZE', 'IndexSize'],
  ['DOMSTRING_SIZE', 'DOMStringSize'],
  ['HIERARCHY_REQUEST', 'HierarchyRequest'],
  ['WRONG_DOCUMENT', 'WrongDocument'],
  ['INVALID_CHARACTER', 'InvalidCharacter'],
  ['NO_DATA_ALLOWED', 'NoDataAllowed'],
  ['NO_MODIFICATION_ALLOWED', 'NoModificationAllowed'],
  ['NOT_FOUND', 'NotFound'],
  ['NOT_SUPPORTED', 'NotSupported'],
  ['INUSE_ATTRIBUTE', 'InUseAttribute'],
  ['INVALID_STATE', 'InvalidState'],
  ['SYNTAX', 'Syntax'],
  ['INVALID_MODIFICATION', 'InvalidModification'],
  ['NAMESPACE', 'Namespace'],
  ['INVALID_ACCESS', 'InvalidAccess'],
  ['VALIDATION', 'Validation'],
  ['TYPE_MISMATCH', 'TypeMismatch'],
  ['SECURITY', 'Security'],
  ['NETWORK', 'Network'],
  ['ABORT', 'Abort'],
  ['URL_MISMATCH', 'URLMismatch'],
  ['QUOTA_EXCEEDED', 'QuotaExceeded'],
  ['TIMEOUT', 'Timeout'],
  ['INVALID_NODE_TYPE', 'InvalidNodeType'],
  ['DATA_CLONE', 'DataClone'],
];

class DOMException extends Error {
  #name;
  #message;

  /**
   * @param {unknown} message
   * @param {string | { name?: string, cause?: unknown }} options the name, or it with a cause
   */
  constructor(message = '', options = 'Error') {
    const hasFields = typeof options === 'object' && options !== null;
    super(undefined, hasFields ? options : undefined);
    this.#message = `${message}`;
    this.#name = `${hasFields ? options.name : options}`;
    Error.captureStackTrace(this, new.target);
  }

  /** @param {object} value */
  static #check(value) {
    if (!(#name in Object(value))) throw invalidThis('DOMException');
    return /** @type {DOMException} */ (value);
  }

  get name() {
    return DOMException.#check(this).#name;
  }

  get message() {
    return DOMException.#check(this).#message;
  }

  get code() {
    const name = DOMException.#check(this).#name;
    return LEGACY.findIndex((entry) => `${entry[1]}Error` === name) + 1;
  }

  [Symbol.for('minode.clone')]() {
    return ['internal/events/dom-exception', { name: this.#name, message: this.#message, stack: this.stack }];
  }
}

const codes = Object.fromEntries(LEGACY.map((entry, index) => [`${entry[0]}_ERR`, index + 1]));
exposeWebClass(DOMException, codes);
defineConstants(DOMException.prototype, codes);

/** @param {{ name: string, message: string, stack: string }} fields what a structured clone carried */
function revive({ name, message, stack }) {
  return Object.assign(new DOMException(message, name), { stack });
}

module.exports = { DOMException, revive };
