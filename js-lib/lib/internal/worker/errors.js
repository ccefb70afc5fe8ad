// Carries the error that ended a worker to its parent. Unlike a plain clone, it keeps `code` and the other properties.

const { clone } = internalBinding('worker');

const CLASSES = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError, AggregateError, Error };

/**
 * @param {unknown} thrown
 * @param {unknown[]} chain the errors of which this one is a cause
 * @returns {any}
 */
function describe(thrown, chain) {
  if (thrown instanceof Error && !chain.includes(thrown)) {
    const kind = Object.keys(CLASSES).find((name) => thrown instanceof CLASSES[name]);
    const keys = new Set(['stack', 'message', 'name', 'code', ...Object.getOwnPropertyNames(thrown)]);
    return { kind, fields: [...keys].flatMap((key) => describeField(thrown, key, [...chain, thrown])) };
  }
  try {
    return { value: clone(thrown, []) };
  } catch {
    return { value: internalBinding('inspect').inspect(thrown) };
  }
}

/**
 * One entry, or none for a method or a getter that throws.
 * @param {Error} error
 * @param {string} key
 * @param {unknown[]} chain
 */
function describeField(error, key, chain) {
  try {
    const value = error[key];
    if (typeof value === 'function' || !(key in error)) return [];
    return [[key, describe(value, chain), Object.prototype.propertyIsEnumerable.call(error, key)]];
  } catch {
    return [];
  }
}

/**
 * @param {any} description
 * @returns {unknown}
 */
function rebuild({ kind, fields, value }) {
  if (!kind) return value;
  const error = Object.setPrototypeOf(new Error(), CLASSES[kind].prototype);
  error.stack = undefined;
  for (const [key, field, enumerable] of fields) {
    if (key === 'name' && field.value === kind) continue;
    Object.defineProperty(error, key, { value: rebuild(field), enumerable, writable: true, configurable: true });
  }
  return error;
}

/** @param {unknown} thrown */
function report(thrown) {
  require('internal/worker/inside').tellParent('failed', describe(thrown, []));
}

module.exports = { rebuild, report };
