// dns.promises.Resolver, and the functions of `dns/promises` that use the default one.
const { ResolverBase, ask, completeResolver, toQuestion, toRecordType } = require('internal/dns/resolver');

/**
 * @param {InstanceType<typeof ResolverBase>} resolver @param {unknown} name @param {string} type
 * @param {unknown} [options] @returns {Promise<unknown>}
 */
function query(resolver, name, type, options) {
  const question = toQuestion(name, type, options);
  return new Promise((resolve, reject) => {
    ask(resolver, question, (/** @type {Error | null} */ failure, /** @type {unknown} */ result) =>
      failure ? reject(failure) : resolve(result),
    );
  });
}

class Resolver extends ResolverBase {
  /** @param {string} name @param {string} [rrtype] */
  resolve(name, rrtype = 'A') {
    return query(this, name, toRecordType(rrtype));
  }
}

module.exports = completeResolver(
  Resolver,
  (type) =>
    /** @this {Resolver} @param {string} name @param {unknown} [options] */
    function (name, options) {
      return query(this, name, type, options);
    },
);
