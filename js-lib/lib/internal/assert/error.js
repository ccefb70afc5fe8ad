const { inspect } = internalBinding('inspect');
const { checkObject } = internalBinding('validate');

/**
 * @typedef {object} Details
 * @property {unknown} [message]
 * @property {unknown} [actual]
 * @property {unknown} [expected]
 * @property {string} [operator]
 * @property {Function} [stackStartFn] Frames from this function inwards are left out of the stack.
 * @property {Function} [stackStartFunction] An older name for that.
 * @property {(Details & { stack?: unknown })[]} [details] Several failures that this one stands for.
 * @property {string} [diff] `'simple'` or `'full'`.
 */

/** @param {unknown} value */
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
    const { message, actual, expected, operator, details, diff = 'simple' } = options;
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
    details?.forEach((each, index) => {
      const { message, actual, expected, operator, stack } = each;
      const fields = Object.entries({ message, actual, expected, operator, 'stack trace': stack });
      for (const [name, value] of fields) Reflect.set(this, `${name} ${index}`, value);
    });
    Error.captureStackTrace(this, options.stackStartFn ?? options.stackStartFunction ?? new.target);
    void this.stack;
    this.name = 'AssertionError';
    this.diff = diff;
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** The message already shows both values in full. @param {number} _depth @param {object} options */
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
  return isError(details.message) ? details.message : withFallback(details, fallback);
}

/** @param {Details} details @param {string} [fallback] */
function withFallback(details, fallback) {
  if (fallback === undefined) return new AssertionError(details);
  const { message } = details;
  return Object.assign(new AssertionError({ ...details, message: message ?? fallback }), {
    generatedMessage: message == null,
  });
}

/** One from a `vm` context too. @param {unknown} value @returns {value is Error} */
function isError(value) {
  return value instanceof Error || internalBinding('types').isNativeError(value);
}

module.exports = { AssertionError, failure, isError, withFallback };
