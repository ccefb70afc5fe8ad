const { received, typeError } = internalBinding('errors');

/**
 * @param {string} expected
 * @param {string} name
 * @param {unknown} value
 */
function badReturn(expected, name, value) {
  const message = `Expected ${expected} to be returned from the "${name}" function but got ${received(value)}.`;
  return typeError('ERR_INVALID_RETURN_VALUE', message);
}

/**
 * One error that stands for two, of which either may be missing.
 * @param {any} later
 * @param {any} first
 */
function combine(later, first) {
  if (!later || !first || later === first) return later || first;
  if (!Array.isArray(first.errors)) {
    return Object.assign(new AggregateError([first, later], first.message), { code: first.code });
  }
  first.errors.push(later);
  return first;
}

module.exports = { ...internalBinding('stream').errors, badReturn, combine };
