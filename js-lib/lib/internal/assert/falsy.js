// The failures of `ok`, `ifError` and `fail`, which have no second value to compare with.

const { AssertionError, failure } = require('internal/assert/error');

/** The member expression that ends a piece of source, such as `assert['strict'].`. */
const CALLEE_TAIL = /(?:[\p{ID_Continue}$]|\??\.|\[[^[\]]*\])*$/u;
/** A string literal, a regular expression where a value is due, or else one parenthesis or semicolon. */
const DELIMITER = /(["'`])(?:\\.|(?!\1).)*\1|(?<=[(,!=&|]\s*)\/(?:\\.|[^/])+\/|[();]/g;

/** The text of the call that user code is making, as far as it is on its first line. */
function callText() {
  const source = internalBinding('util').callerSource();
  if (source == null) return undefined;
  const line = source[0];
  const column = source[1] - 1;
  const before = line.slice(Math.max(0, column - 200), column);
  const text = (CALLEE_TAIL.exec(before)?.[0] + line.slice(column)).replace(/^\./, '');
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(DELIMITER)) {
    if (token === '(') depth++;
    if (token === ')' && --depth <= 0) return text.slice(0, index + 1);
    if (token === ';' && depth === 0) return text.slice(0, index);
  }
  return text.trimEnd();
}

/**
 * @param {unknown[]} args What `ok` was called with.
 * @param {Function} stackStartFn
 */
function falsyError(args, stackStartFn) {
  const [actual, message] = args;
  const details = { actual, expected: true, message, operator: '==', stackStartFn };
  if (args.length === 0) return failure(details, 'No value argument passed to `assert.ok()`');
  if (message != null) return failure(details, '');
  const call = callText();
  return failure(details, call && `The expression evaluated to a falsy value:\n\n  ${call}\n`);
}

/** @param {unknown} stack @returns {string[]} */
function framesOf(stack) {
  const start = typeof stack === 'string' ? stack.indexOf('\n    at') : -1;
  return start < 0
    ? []
    : String(stack)
        .slice(start + 1)
        .split('\n');
}

/** The `diff` option, if an instance of `Assert` was called. @param {unknown} receiver @returns {string | undefined} */
const diffOf = (receiver) => Object(receiver)[Symbol.for('minode.assert.settings')]?.diff;

/**
 * Its stack leads from the call of `ifError` on to where `value` was created.
 * @param {Partial<Error>} value @param {Function} stackStartFn @param {unknown} receiver
 */
function unwantedError(value, stackStartFn, receiver) {
  const hasMessage = typeof value === 'object' && typeof value.message === 'string';
  const text = hasMessage
    ? value.message || (value.constructor?.name ?? '')
    : internalBinding('inspect').inspect(value);
  const message = `ifError got unwanted exception: ${text}`;
  const details = { actual: value, expected: null, operator: 'ifError', message, stackStartFn };
  const error = new AssertionError({ ...details, diff: diffOf(receiver) });
  const origin = framesOf(value.stack);
  if (origin.length > 0) {
    const own = String(error.stack).split('\n');
    const shared = own.findIndex((line) => origin.includes(line));
    error.stack = [...(shared < 0 ? own : own.slice(0, shared)), ...origin].join('\n');
  }
  return error;
}

const warnAboutArguments = require('internal/util/deprecate').deprecate(
  () => {},
  'assert.fail() with more than one argument is deprecated. ' +
    'Please use assert.strictEqual() instead or only pass a message.',
  'DEP0094',
);

/** @this {unknown} @param {any[]} args A message, or the deprecated `actual, expected, message, operator, stackStartFn`. */
function fail(...args) {
  const diff = diffOf(this);
  if (args.length < 2) throw failure({ message: args[0], operator: 'fail', stackStartFn: fail, diff }, 'Failed');
  warnAboutArguments();
  const [actual, expected, message, operator = args.length === 2 ? '!=' : 'fail', stackStartFn = fail] = args;
  throw failure({ actual, expected, message, operator, stackStartFn, diff });
}

module.exports = { falsyError, unwantedError, fail };
