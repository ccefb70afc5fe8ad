// A DNS server on loopback, so that no case asks a real one.
const dgram = require('dgram');
const dns = require('dns');

const HEADER_BYTES = 12;

/** The reply to `query`: its own id and question, then one A record. */
function answer(query, address) {
  let nameEnd = HEADER_BYTES;
  while (query[nameEnd]) nameEnd += query[nameEnd] + 1;
  const header = [query[0], query[1], 0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0];
  const question = query.subarray(HEADER_BYTES, nameEnd + 5);
  const record = [0xc0, HEADER_BYTES, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, ...address];
  return Buffer.concat([Buffer.from(header), question, Buffer.from(record)]);
}

/** Starts a server that gives `address` for any name. `ready` gets a Resolver aimed at it, and its socket. */
function nameServer(ready, address = [127, 0, 0, 1]) {
  const socket = dgram.createSocket('udp4');
  socket.on('message', (query, from) => socket.send(answer(query, address), from.port, from.address));
  socket.bind(0, '127.0.0.1', () => {
    const resolver = new dns.Resolver();
    resolver.setServers([`127.0.0.1:${socket.address().port}`]);
    ready(resolver, socket);
  });
}

/** Makes a `lookup` option that asks `resolver`, and so keeps off the pool. */
const lookupVia = (resolver) => (name, options, done) => resolver.resolve4(name, (error, found) => {
  if (error) done(error);
  else if (options.all) done(null, found.map((address) => ({ address, family: 4 })));
  else done(null, found[0], 4);
});

module.exports = { lookupVia, nameServer };
