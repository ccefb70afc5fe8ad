// Open sockets and servers hold the loop until each one is unreferenced.
const net = require('net');
const { say } = require('../../helpers/callbacks.cjs');
const { connections } = require('../../helpers/tcp.cjs');

connections(1, ([{ client, peer }]) => {
  const server = net.createServer().listen(0, '127.0.0.1');
  client.unref();
  setTimeout(() => {
    console.log('held by the server and one socket');
    server.unref();
    setTimeout(() => { console.log('held by one socket'); peer.unref(); }, 10).unref();
  }, 10).unref();
});
process.on('exit', say('exit'));
