// A name server on loopback whose answers each case builds by hand.
const dgram = require('dgram');
const dns = require('dns');
const net = require('net');
const { once } = require('events');

const TYPES = {
  A: 1,
  NS: 2,
  CNAME: 5,
  SOA: 6,
  PTR: 12,
  MX: 15,
  TXT: 16,
  AAAA: 28,
  SRV: 33,
  NAPTR: 35,
  TLSA: 52,
  ANY: 255,
  CAA: 257,
};
const TRUNCATED = 0x200;

const short = (value) => Buffer.from([value >> 8, value & 255]);
const long = (value) => Buffer.concat([short(value >>> 16), short(value & 0xffff)]);
const text = (value) => Buffer.concat([Buffer.from([value.length]), Buffer.from(value, 'latin1')]);
const name = (value) => Buffer.concat([...value.split('.').map(text), text('')]);

function record(type, ...parts) {
  const data = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([0xc0, 12]), short(TYPES[type]), short(1), long(60), short(data.length), data]);
}

function parse(packet) {
  const labels = [];
  let end = 12;
  for (; packet[end]; end += packet[end] + 1) labels.push(packet.toString('latin1', end + 1, end + 1 + packet[end]));
  const type = Object.keys(TYPES).find((key) => TYPES[key] === packet.readUInt16BE(end + 1));
  const reply = (records = [], flags = 0) => {
    const counts = [1, records.length, 0, 0].map(short);
    return Buffer.concat([
      packet.subarray(0, 2),
      short(0x8180 | flags),
      ...counts,
      packet.subarray(12, end + 5),
      ...records,
    ]);
  };
  return { name: labels.join('.'), type, reply };
}

// `answer(question, transport)` returns the packet to send, or nothing. The server does not hold the loop.
async function serve(answer) {
  const tcp = net.createServer((peer) => {
    peer.unref().on('error', () => {});
    peer.on('data', (bytes) => {
      const packet = answer(parse(bytes.subarray(2)), 'tcp');
      peer.write(Buffer.concat([short(packet.length), packet]));
    });
  });
  await once(tcp.listen(0, '127.0.0.1').unref(), 'listening');
  const udp = dgram.createSocket('udp4', (bytes, from) => {
    const packet = answer(parse(bytes), 'udp');
    if (packet) udp.send(packet, from.port, from.address);
  });
  await once(udp.bind(tcp.address().port, '127.0.0.1').unref(), 'listening');
  return `127.0.0.1:${udp.address().port}`;
}

function resolverFor(servers, options) {
  const resolver = new dns.promises.Resolver(options);
  resolver.setServers(servers);
  return resolver;
}

module.exports = { TRUNCATED, long, name, record, resolverFor, serve, short, text };
