const { inspect } = internalBinding('inspect');
const { checkObject } = internalBinding('validate');

/**
 * @typedef {object} Details
 * @property {unknown} [message]
 * @property {any} [actual]
 * @property {any} [expected]
 * @property {string} [operator]
 * @property {Function} [stackStartFn] Frames from this function inwards are left out of the stack.
 * @property {string} [diff] `'simple'` or `'full'`.
 */

/** @param {any} value */
function abbreviate(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', 11);
  if (lines.length > 10) return `${lines.slice(0, 10).join('\n')}\n...`;
  return value.length > 512 ? `${value.slice(512)}...` : value;
}

class AssertionError extends Error {
  /** @param {Details} options */
  constructor(options) {
    checkObject(options, 'options');
    const { message, actual, expected, operator, stackStartFn, diff = 'simple' } = options;
    super(require('internal/assert/message').describeFailure({ message, actual, expected, operator, diff }));
    this.generatedMessage = !message;
    // The stack is headed by the name as it is when the stack is first read.
    Object.defineProperty(this, 'name', {
      __proto__: null,
      value: 'AssertionError [ERR_ASSERTION]',
      writable: true,
      configurable: true,
    });
    this.code = 'ERR_ASSERTION';
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    void this.stack;
    this.name = 'AssertionError';
    this.diff = diff;
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /**
   * The message already shows both values in full.
   * @param {number} _depth
   * @param {object} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    const { actual, expected } = this;
    Object.assign(this, { actual: abbreviate(actual), expected: abbreviate(expected) });
    try {
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Object.assign(this, { actual, expected });
    }
  }
}

/**
 * What a failed assertion throws: the caller's own error, if that was given as the message.
 * @param {Details} details
 * @param {string} [fallback] The message if the caller gave none.
 */
function failure(details, fallback) {
  if (details.message instanceof Error) return details.message;
  if (fallback === undefined || details.message != null) return new AssertionError(details);
  return Object.assign(new AssertionError({ ...details, message: fallback }), { generatedMessage: true });
}

module.exports = { AssertionError, failure };
