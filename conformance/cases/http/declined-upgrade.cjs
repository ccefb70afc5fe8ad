// A server with no use for an upgrade answers the request, and drops what was sent along for the other protocol.
const http = require('http');
const net = require('net');
const { once } = require('events');
const { listen } = require('../../helpers/raw-http.cjs');

const server = http.createServer((req, res) => {
  console.log(req.url);
  res.end();
});
server.on('clientError', (error) => console.log(error.code));
listen(server).then(async (address) => {
  const socket = net.connect(address);
  socket.write('GET /first HTTP/1.1\r\nHost: a\r\nUpgrade: other\r\nConnection: upgrade\r\n\r\nnot HTTP');
  await once(socket, 'data');
  socket.end('GET /second HTTP/1.1\r\nHost: a\r\n\r\n');
  socket.on('close', () => server.close());
});
