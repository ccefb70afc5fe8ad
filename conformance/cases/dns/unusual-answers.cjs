// Unusual answers, from a server of our own, read as c-ares reads them.
const dgram = require('dgram');
const net = require('net');
const { Resolver } = require('dns/promises');

const join = (...parts) => Buffer.concat(parts.flat().map((part) => Buffer.from(part, 'latin1')));
const u16 = (number) => Buffer.from([number >> 8, number & 255]);
const name = (...labels) =>
  join(
    labels.map((label) => String.fromCharCode(label.length) + label),
    '\0',
  );
const record = (type, data, { owner = '\xc0\x0c', ttl = 60, kind = 1 } = {}) =>
  join(owner, u16(type), u16(kind), u16(0), u16(ttl), u16(data.length), data);
const address = (options) => record(1, Buffer.from([127, 0, 0, 9]), options);
const reply = (query, records, { flags = 0x8180, question = query.subarray(12) } = {}) =>
  join(query.subarray(0, 2), u16(flags), u16(1), u16(records.length), u16(0), u16(0), question, records);
const [b, c] = [name('b', 'test'), name('c', 'test')];

const CASES = [
  [
    'a short-lived alias',
    'resolve4',
    (q) => [reply(q, [record(5, b, { ttl: 5 }), address({ owner: b })])],
    { ttl: true },
  ],
  ['an alias and no address', 'resolve4', (q) => [reply(q, [record(5, b)])]],
  ['two aliases in a row', 'resolveCname', (q) => [reply(q, [record(5, b), record(5, c, { owner: b })])]],
  ['an alias and no mail server', 'resolveMx', (q) => [reply(q, [record(5, b)])]],
  ['an alias and no name server', 'resolveNs', (q) => [reply(q, [record(5, b)])]],
  ['an alias and no zone', 'resolveSoa', (q) => [reply(q, [record(5, b)])]],
  ['an address and no alias', 'resolveCname', (q) => [reply(q, [address()])]],
  [
    'aliases among all records',
    'resolveAny',
    (q) => [reply(q, [record(5, b), record(5, c, { owner: b }), address({ owner: c })])],
  ],
  ['a name that needs escapes', 'resolvePtr', (q) => [reply(q, [record(12, name('a.b(\x01\xff*', 'test'))])]],
  ['a name with a space', 'resolvePtr', (q) => [reply(q, [record(12, name('My Printer', '_ipp', 'test'))])]],
  ['a record of class CH', 'resolve4', (q) => [reply(q, [address({ kind: 3 })])]],
  ['an empty datagram first', 'resolve4', (q) => [Buffer.alloc(0), reply(q, [address()])]],
  ['over TCP, the answer to another question', 'resolve4', (q) => [reply(q, [], { flags: 0x8380 })]],
];

let answer;
const udp = dgram.createSocket('udp4');
udp.on('message', (query, from) => answer(query).forEach((packet) => udp.send(packet, from.port, '127.0.0.1')));
const tcp = net.createServer((socket) => {
  socket
    .on('error', () => {})
    .on('data', (query) => {
      const packet = reply(query.subarray(2), [address()], { question: join(c, u16(1), u16(1)) });
      socket.write(join(u16(packet.length), packet));
    });
});
tcp.listen(0, '127.0.0.1', () => {
  udp.bind(tcp.address().port, '127.0.0.1', async () => {
    for (const [label, method, packets, options] of CASES) {
      answer = packets;
      const resolver = new Resolver({ timeout: label.startsWith('over TCP') ? 250 : 5000, tries: 1 });
      resolver.setServers([`127.0.0.1:${udp.address().port}`]);
      console.log(`${label}:`, JSON.stringify(await resolver[method]('a.test', options).catch((error) => error.code)));
    }
    process.exit();
  });
});
