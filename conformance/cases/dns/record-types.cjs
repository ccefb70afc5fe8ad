// Each record type comes back in Node's shape, alone and through resolveAny.
const { long, name, record, resolverFor, serve, short, text } = require('./helpers/server.cjs');

const records = {
  CAA: record('CAA', [128], text('issue'), 'ca.test'),
  TXT: record('TXT', text('one'), text('two\xe9')),
  AAAA: record('AAAA', [...Array(15).fill(0), 7]),
  A: record('A', [10, 0, 0, 1]),
  MX: record('MX', short(5), name('mail.test')),
  NS: record('NS', name('ns.test')),
  PTR: record('PTR', name('host.test')),
  SRV: record('SRV', short(1), short(2), short(80), name('web.test')),
  NAPTR: record('NAPTR', short(1), short(2), text('s'), text('SIP'), text('!a!b!'), name('sip.test')),
  SOA: record('SOA', name('ns.test'), name('admin.test'), ...[4000000000, 2, 3, 4, 5].map(long)),
  TLSA: record('TLSA', [3, 1, 1, 9, 8]),
};
const alias = record('CNAME', name('real.test'));

serve(({ type, reply }) => reply(type === 'ANY' ? Object.values(records) : [records[type] ?? alias])).then(
  async (server) => {
    const resolver = resolverFor([server]);
    for (const type of [...Object.keys(records), 'CNAME']) console.log(type, await resolver.resolve('a.test', type));
    console.log((await resolver.resolveAny('a.test')).flat());
    console.log(await resolver.resolve4('a.test', { ttl: true }), await resolver.reverse('10.0.0.1'));
  },
);
