// `assert.strict`, and the `Assert` class whose instances carry options.

const assert = require('assert');
const { nodeError } = internalBinding('errors');
const { checkOneOf } = internalBinding('validate');

const STRICT_METHODS = {
  equal: assert.strictEqual,
  notEqual: assert.notStrictEqual,
  deepEqual: assert.deepStrictEqual,
  notDeepEqual: assert.notDeepStrictEqual,
};

/** @param {unknown[]} args */
function strict(...args) {
  if (!args[0]) throw require('internal/assert/falsy').falsyError(args, strict);
}

/** @this {{ AssertionError: Function }} @param {AssertOptions} [options] */
function Assert(options) {
  if (!new.target) {
    throw nodeError('ERR_CONSTRUCT_CALL_REQUIRED', 'Class constructor Assert cannot be invoked without `new`');
  }
  const settings = { strict: true, ...options };
  if (settings.diff !== undefined) checkOneOf(settings.diff, 'options.diff', ['simple', 'full']);
  Object.defineProperty(this, Symbol.for('minode.assert.settings'), { value: settings });
  this.AssertionError = require('internal/assert/error').AssertionError;
  if (settings.strict) Object.assign(this, STRICT_METHODS);
}

for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(assert))) {
  if (!property.enumerable) continue;
  Object.defineProperty(strict, name, property);
  if (/^[a-z]/.test(name) && name !== 'strict') Object.defineProperty(Assert.prototype, name, property);
}
Object.assign(strict, STRICT_METHODS);

module.exports = { strict, Assert };
