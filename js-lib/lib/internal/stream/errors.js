const { received, typeError } = internalBinding('errors');

/** @param {string} expected @param {string} name @param {unknown} value */
function badReturn(expected, name, value) {
  const message = `Expected ${expected} to be returned from the "${name}" function but got ${received(value)}.`;
  return typeError('ERR_INVALID_RETURN_VALUE', message);
}

/** One error that stands for two, of which either may be missing. @param {unknown} later @param {unknown} first */
function combine(later, first) {
  if (!later || !first || later === first) return later || first;
  /** @type {Partial<AggregateError & NodeError>} */
  const { errors, message, code } = first;
  if (!Array.isArray(errors)) return Object.assign(new AggregateError([first, later], message), { code });
  errors.push(later);
  return first;
}

module.exports = { ...internalBinding('stream').errors, badReturn, combine };
