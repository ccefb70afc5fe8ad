const { nodeError, received } = internalBinding('errors');

/** @param {string} expected @param {string} name @param {unknown} value */
function badReturn(expected, name, value) {
  return nodeError('ERR_INVALID_RETURN_VALUE', expected, name, received(value));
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

module.exports = { badReturn, combine };
