// The message of an AssertionError.

const { inspect } = internalBinding('inspect');
const { sideBySide, styles } = require('internal/assert/diff');

/** @type {Record<string, string>} */
const DIFF_HEADINGS = {
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
};
const MOST_LINES = 50;

/**
 * One entry a line and sorted, so that two values can be compared line by line.
 * @param {unknown} value
 * @returns {string}
 */
function show(value) {
  return inspect(value, {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: Infinity,
    showHidden: false,
    showProxy: false,
    sorted: true,
    getters: true,
  });
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === 'object' && value !== null;
}

/** @param {unknown} value @returns {value is Error} */
const hasStack = (value) => value instanceof Error && 'stack' in value;

/** Stacks always differ, and say nothing about why two errors do. @param {Error} error */
function withoutStack(error) {
  const copy = Object.assign(Object.create(Object.getPrototypeOf(error)), error);
  Object.defineProperty(copy, 'message', { value: error.message });
  if (Object.hasOwn(error, 'cause')) {
    const cause = error.cause instanceof Error && error.cause !== error ? withoutStack(error.cause) : error.cause;
    Object.defineProperty(copy, 'cause', { value: cause });
  }
  return copy;
}

/**
 * @param {unknown} actual @param {unknown} expected @param {string} operator @param {unknown} message
 * @param {boolean} isFull
 */
function describeDifference(actual, expected, operator, message, isFull) {
  const areReferences = [actual, expected].every(isObject) || [actual, expected].every((x) => typeof x === 'function');
  const byReference = operator === 'strictEqual' && areReferences;
  const heading = byReference ? 'Expected "actual" to be reference-equal to "expected":' : DIFF_HEADINGS[operator];
  const left = show(actual);
  const right = show(expected);
  if (left !== right || !(left.includes('\n') || (isObject(actual) && isObject(expected)))) {
    return `${message || heading}\n${sideBySide(actual, expected, left, right)}\n`;
  }
  const lines = left.split('\n');
  const isCut = !isFull && lines.length > MOST_LINES;
  const body = isCut ? `... Skipped lines\n${lines.slice(0, MOST_LINES).join('\n')}\n...}` : left;
  return `${message || 'Values have same structure but are not reference-equal:'}\n\n${body}\n`;
}

/** @param {unknown} value @param {string} operator @param {boolean} isFull */
function describeSameness(value, operator, isFull) {
  let heading = 'Expected "actual" not to be strictly deep-equal to:';
  if (operator === 'notStrictEqual') {
    const byReference = isObject(value) || typeof value === 'function';
    heading = `Expected "actual" ${byReference ? 'not to be reference-equal to "expected"' : 'to be strictly unequal to'}:`;
  }
  let lines = show(value).split('\n');
  if (lines.length === 1) return `${heading}${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`;
  if (!isFull && lines.length > MOST_LINES) lines = [...lines.slice(0, MOST_LINES - 4), styles().note('...')];
  return `${heading}\n\n${lines.join('\n')}\n`;
}

/** @param {string} left @param {string} right @param {string | undefined} operator @param {boolean} isFull */
function describeLoosely(left, right, operator, isFull) {
  /** @type {(text: string, limit: number) => string} */
  const cut = (text, limit) => (isFull || text.length <= limit ? text : `${text.slice(0, limit - 3)}...`);
  if (operator === 'notDeepEqual' && left === right) {
    return cut(`Expected "actual" not to be loosely deep-equal to:\n\n${left}`, 1024);
  }
  if (operator !== 'deepEqual' && operator !== 'notDeepEqual')
    return `${cut(left, 512)} ${operator} ${cut(right, 512)}`;
  const not = operator === 'notDeepEqual' ? 'not ' : '';
  const heading = `Expected values ${not}to be loosely deep-equal:`;
  return [heading, cut(left, 512), `should ${not}loosely deep-equal`, cut(right, 512)].join('\n\n');
}

/** @param {{ message: unknown, actual: unknown, expected: unknown, operator: string | undefined, diff: string }} details */
function describeFailure({ message, actual, expected, operator = 'undefined', diff }) {
  const isFull = diff === 'full';
  const hasDiff = Object.hasOwn(DIFF_HEADINGS, operator);
  if (message != null && !hasDiff) return String(message);
  if (message == null && hasStack(actual) && hasStack(expected)) {
    actual = withoutStack(actual);
    expected = withoutStack(expected);
  }
  if (hasDiff) return describeDifference(actual, expected, operator, message && String(message), isFull);
  if (operator === 'notStrictEqual' || operator === 'notDeepStrictEqual') {
    return describeSameness(actual, operator, isFull);
  }
  return describeLoosely(show(actual), show(expected), operator, isFull);
}

module.exports = { describeFailure };
