// The names that `dns` and `dns/promises` both export.
const ERRORS =
  'NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT FILE NOMEM ' +
  'DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED';

/** @type {Record<string, string>} */
const errorCodes = { EOF: 'EOF' };
for (const name of ERRORS.split(' ')) errorCodes[name] = `E${name}`;

/** The record type that each method asks for. */
const recordTypes = {
  resolve4: 'A',
  resolve6: 'AAAA',
  resolveAny: 'ANY',
  resolveCaa: 'CAA',
  resolveCname: 'CNAME',
  resolveMx: 'MX',
  resolveNaptr: 'NAPTR',
  resolveNs: 'NS',
  resolvePtr: 'PTR',
  resolveSoa: 'SOA',
  resolveSrv: 'SRV',
  resolveTlsa: 'TLSA',
  resolveTxt: 'TXT',
};

const resolverMethods = ['getServers', 'setServers', 'resolve', 'reverse', ...Object.keys(recordTypes)];

module.exports = { errorCodes, recordTypes, resolverMethods };
