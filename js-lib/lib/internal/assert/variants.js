// `assert.strict`, and the `Assert` class whose instances carry options.

const assert = require('assert');
const { typeError } = internalBinding('errors');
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

/**
 * @this {any}
 * @param {{ diff?: string, strict?: boolean, skipPrototype?: boolean }} [options]
 */
function Assert(options) {
  if (!new.target) {
    throw typeError('ERR_CONSTRUCT_CALL_REQUIRED', 'Class constructor Assert cannot be invoked without `new`');
  }
  const settings = { strict: true, ...options };
  if (settings.diff !== undefined) checkOneOf(settings.diff, 'options.diff', ['simple', 'full']);
  Object.defineProperty(this, Symbol.for('minode.assert.settings'), { value: settings });
  this.AssertionError = assert.AssertionError;
  if (settings.strict) Object.assign(this, STRICT_METHODS);
}

for (const name of Object.keys(assert)) {
  const property = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(assert, name));
  Object.defineProperty(strict, name, property);
  if (/^[a-z]/.test(name) && name !== 'strict') Object.defineProperty(Assert.prototype, name, property);
}
Object.assign(strict, STRICT_METHODS);

module.exports = { strict, Assert };
