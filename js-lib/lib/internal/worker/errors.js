// Carries the error that ended a worker to its parent. Unlike a plain clone, it keeps `code` and the other properties.
const { clone } = internalBinding('worker');
const { isNativeError } = internalBinding('types');

// This file loads after the program has run, so it reads no global until `report` is ready for that to fail.
const classes = () => [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError, AggregateError, Error];
const inspectKey = () => Symbol.for('nodejs.util.inspect.custom');

/**
 * An error by its place in `classes` and its fields, a symbol, an object that only shows itself, or a plain value.
 * @typedef {{ kind?: number, fields?: Field[], symbol?: string, shown?: string, value?: unknown }} Description
 * @typedef {[key: string, value: Description, enumerable: boolean]} Field
 */

/** `chain` leads here by causes. @param {unknown} thrown @param {unknown[]} chain @returns {Description} */
function describe(thrown, chain) {
  if ((thrown instanceof Error || isNativeError(thrown)) && !chain.includes(thrown)) {
    const kind = classes().findIndex((type) => thrown instanceof type || thrown.name === type.name);
    const keys = new Set([...Object.getOwnPropertyNames(thrown), 'stack', 'message', 'name', 'code']);
    return { kind, fields: [...keys].flatMap((key) => describeField(thrown, key, [...chain, thrown])) };
  }
  if (typeof thrown === 'symbol') return { symbol: thrown.description ?? '' };
  const { inspect } = internalBinding('inspect');
  try {
    return typeof Object(thrown)[inspectKey()] === 'function' ? { shown: inspect(thrown) } : { value: clone(thrown, []) };
  } catch {
    return { value: inspect(thrown, { customInspect: false }) };
  }
}

/**
 * One entry, or none for a method or a getter that throws.
 * @param {Error} error @param {string} key @param {unknown[]} chain @returns {Field[]}
 */
function describeField(error, key, chain) {
  try {
    const value = Reflect.get(error, key);
    if (typeof value === 'function' || !(key in error)) return [];
    return [[key, describe(value, chain), Object.prototype.propertyIsEnumerable.call(error, key)]];
  } catch {
    return [];
  }
}

/** @param {Description} description @returns {unknown} */
function rebuild({ kind = -1, fields, symbol, shown, value }) {
  if (symbol !== undefined) return Symbol.for(symbol);
  if (shown !== undefined) return { [inspectKey()]: () => shown };
  if (!fields) return value;
  const type = classes()[kind] ?? Error;
  const error = new Error();
  Object.setPrototypeOf(error, type.prototype);
  error.stack = undefined;
  for (const [key, field, enumerable] of fields) {
    if (key === 'name' && field.value === type.name) continue;
    Object.defineProperty(error, key, { value: rebuild(field), enumerable, writable: true, configurable: true });
  }
  return error;
}

/** @param {unknown} thrown */
function report(thrown) {
  const { tellParent } = require('internal/worker/inside');
  try {
    tellParent('failed', describe(thrown, []));
  } catch {
    // The program has broken the built-ins. A plain clone needs none of them.
    tellParent('failed', { value: thrown });
  }
}

module.exports = { describe, rebuild, report };
