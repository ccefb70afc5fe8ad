const { settings, startLookup, startServiceLookup, toLookup, toService } = require('internal/dns/lookup');
const names = require('internal/dns/names');
const { missingArgs } = internalBinding('errors');

/** @param {unknown} hostname @param {unknown} [options] @returns {Promise<object>} */
function lookup(hostname, options) {
  const request = toLookup(hostname, options);
  return new Promise((resolve, reject) => {
    /** @param {Error | null} failure @param {any} address @param {number} family */
    const settle = (failure, address, family) =>
      failure ? reject(failure) : resolve(request.all ? address : { address, family });
    startLookup(request, settle, (/** @type {Function} */ callback, /** @type {any[]} */ ...args) => callback(...args));
  });
}

/** @param {...any} args the address and the port @returns {Promise<object>} */
function lookupService(...args) {
  if (args.length !== 2) throw missingArgs('address', 'port');
  const request = toService(args[0], args[1]);
  return new Promise((resolve, reject) => {
    /** @param {Error | null} failure @param {string} hostname @param {string} service */
    const settle = (failure, hostname, service) => (failure ? reject(failure) : resolve({ hostname, service }));
    startServiceLookup(request, settle);
  });
}

module.exports = { lookup, lookupService, ...settings, ...names.errorCodes };
lazy.values(module.exports, 'internal/dns/promised', ['Resolver']);
lazy.functions(module.exports, 'internal/dns/promised', names.resolverMethods);
