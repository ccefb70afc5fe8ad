// dns.Resolver, and the functions of `dns` that use the default one.
const { ResolverBase, ask, completeResolver, toQuestion, toRecordType } = require('internal/dns/resolver');
const { checkFunction } = internalBinding('validate');

/**
 * @param {InstanceType<typeof ResolverBase>} resolver @param {unknown} name @param {string} type
 * @param {unknown} options @param {unknown} callback @returns {object}
 */
function query(resolver, name, type, options, callback) {
  const question = toQuestion(name, type, options);
  ask(resolver, question, checkFunction(callback, 'callback'));
  return {};
}

class Resolver extends ResolverBase {
  /** @param {string} name @param {unknown} rrtype @param {Function} [callback] */
  resolve(name, rrtype, callback) {
    if (typeof rrtype === 'function') return query(this, name, 'A', undefined, rrtype);
    return query(this, name, toRecordType(rrtype), undefined, callback);
  }
}

module.exports = completeResolver(
  Resolver,
  (type) =>
    /** @this {Resolver} @param {string} name @param {unknown} options @param {Function} [callback] */
    function (name, options, callback = undefined) {
      return callback === undefined
        ? query(this, name, type, undefined, options)
        : query(this, name, type, options, callback);
    },
);
