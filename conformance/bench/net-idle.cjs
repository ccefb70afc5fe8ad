// 10,000 open sockets (both ends of 5,000 connections), for the memory that they take. Needs that many descriptors.
const net = require('net');

const CONNECTIONS = 5000;
let accepted = 0;
const server = net.createServer((peer) => {
  peer.resume();
  if (++accepted < CONNECTIONS) return connect();
  console.log(accepted);
  process.exit();
});
const connect = () => net.connect(server.address().port, '127.0.0.1').resume();
server.listen(0, '127.0.0.1', connect);
