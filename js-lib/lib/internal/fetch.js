/**
 * Says that minode has no `fetch`, which is more use than a ReferenceError.
 * @returns {Promise<never>}
 */
async function fetch() {
  throw internalBinding('errors').notBuilt('fetch');
}

module.exports = { fetch };
