// A Unix socket serves half-open connections, and its file lasts as long as the listener.
const { once } = require('events');
const fs = require('fs');
const net = require('net');
const path = require('path');
const { dir } = require('../../helpers/scratch.cjs');

const file = path.join(dir, 'socket');
const report = (error) => console.log(error.message.replace(dir, 'DIR').slice(0, 56), error.syscall);

const server = net.createServer({ allowHalfOpen: true }, (peer) => {
  let request = '';
  peer.on('data', (text) => (request += text)).on('end', () => peer.end(`${request} ${peer.readyState}`));
});
server.listen(file, async () => {
  const client = net.connect(file).end('hello');
  console.log(String(await client.toArray()), client.remoteAddress, server.address() === file);
  report(...(await once(net.createServer().listen(file), 'error')));
  report(...(await once(net.createServer().listen(path.join(dir, 'no/socket')), 'error')));
  await once(server.close(), 'close');
  console.log('file remains:', fs.existsSync(file));
  report(...(await once(net.connect(file), 'error')));
});
