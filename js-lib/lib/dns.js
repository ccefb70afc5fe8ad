const { ADDRCONFIG, ALL, V4MAPPED } = internalBinding('dns');
const { lookup, lookupService, settings } = require('internal/dns/lookup');
const names = require('internal/dns/names');

const dns = { lookup, lookupService, ...settings, ADDRCONFIG, ALL, V4MAPPED, ...names.errorCodes };
lazy.values(dns, 'internal/dns/callbacks', ['Resolver']);
lazy.functions(dns, 'internal/dns/callbacks', names.resolverMethods);
Object.defineProperty(dns, 'promises', { get: () => require('dns/promises'), enumerable: true, configurable: true });

module.exports = dns;
