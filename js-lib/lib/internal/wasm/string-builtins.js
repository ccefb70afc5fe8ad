// The functions of `wasm:js-string` that return a number. The others need reference types that wasmi lacks.

/** @returns {never} */
function trap() {
  throw require('internal/wasm/namespace').newError('RuntimeError', 'illegal cast');
}

/** @param {unknown} value */
const text = (value) => (typeof value === 'string' ? value : trap());

/** @param {unknown} value @param {unknown} index */
const within = (value, index) => (Number(index) >>> 0 < text(value).length ? Number(index) : trap());

/** @type {Record<string, (first: unknown, second: unknown) => unknown>} */
module.exports = {
  test: (value) => typeof value === 'string',
  charCodeAt: (value, index) => text(value).charCodeAt(within(value, index)),
  codePointAt: (value, index) => text(value).codePointAt(within(value, index)),
  length: (value) => text(value).length,
  equals: (first, second) => (first === null ? null : text(first)) === (second === null ? null : text(second)),
  compare: (first, second) => (text(first) < text(second) ? -1 : Number(first !== second)),
};
