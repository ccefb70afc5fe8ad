const { ADDRCONFIG, ALL, V4MAPPED } = internalBinding('dns');
const { lookup, lookupService, settings } = require('internal/dns/lookup');
const names = require('internal/dns/names');

module.exports = { lookup, lookupService, ...settings, ADDRCONFIG, ALL, V4MAPPED, ...names.errorCodes };
lazy.values(module.exports, 'internal/dns/callbacks', ['Resolver']);
lazy.functions(module.exports, 'internal/dns/callbacks', names.resolverMethods);
Object.defineProperty(module.exports, 'promises', {
  get: () => require('dns/promises'),
  enumerable: true,
  configurable: true,
});
