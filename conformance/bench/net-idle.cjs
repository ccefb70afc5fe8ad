// 10,000 open sockets (both ends of 5,000 connections), for the memory that they take. Needs that many descriptors.
const net = require('net');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const CONNECTIONS = 5000 * SCALE;
let accepted = 0;
const server = net.createServer((peer) => {
  peer.resume();
  if (++accepted < CONNECTIONS) return connect();
  console.log(accepted);
  process.exit();
});
// Each local address has only so many ports.
const localAddress = () => `127.0.0.${1 + Math.floor(accepted / 5000)}`;
// A server that is out of descriptors closes what it accepts, and reports nothing.
const fail = () => process.exit(1);
const connect = () =>
  net.connect({ port: server.address().port, host: '127.0.0.1', localAddress: localAddress() }).on('end', fail).resume();
server.listen(0, '127.0.0.1', connect);
