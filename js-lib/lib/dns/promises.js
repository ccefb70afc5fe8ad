const { settings, startLookup, startServiceLookup, toLookup, toService } = require('internal/dns/lookup');
const names = require('internal/dns/names');
const { missingArgs } = internalBinding('errors');

/** @param {string} hostname @param {Dns.LookupOptions | number} [options] @returns {Promise<object>} */
function lookup(hostname, options) {
  const request = toLookup(hostname, options);
  return new Promise((resolve, reject) => {
    /** @param {Error | null} failure @param {object} address @param {number} family */
    const settle = (failure, address, family) =>
      failure ? reject(failure) : resolve(request.all ? address : { address, family });
    startLookup(request, settle, (/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) =>
      callback(...args),
    );
  });
}

/** @param {string} address @param {number} port @returns {Promise<object>} */
function lookupService(address, port) {
  if (arguments.length !== 2) throw missingArgs('address', 'port');
  const request = toService(address, port);
  return new Promise((resolve, reject) => {
    /** @param {Error | null} failure @param {string} hostname @param {string} service */
    const settle = (failure, hostname, service) => (failure ? reject(failure) : resolve({ hostname, service }));
    startServiceLookup(request, settle);
  });
}

const promises = { lookup, lookupService, ...settings, ...names.errorCodes };
lazy.values(promises, 'internal/dns/promised', ['Resolver']);
module.exports = lazy.functions(promises, 'internal/dns/promised', names.resolverMethods);
