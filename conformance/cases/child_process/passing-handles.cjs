// A socket sent to a child is served there, and its server counts it and waits for it.
const { fork } = require('child_process');
const { once } = require('events');
const net = require('net');

if (process.send) {
  process.once('message', (greeting, socket) => {
    socket.write(greeting);
    socket.resume();
    process.once('message', () => socket.end());
  });
} else {
  const child = fork(__filename);
  const server = net.createServer((peer) => child.send('from the child', peer));
  server.listen(0, '127.0.0.1', async () => {
    const client = net.connect(server.address().port, '127.0.0.1');
    console.log(String(await once(client, 'data')));
    console.log('connections', await new Promise((resolve) => server.getConnections((_, count) => resolve(count))));
    server.close(() => console.log('server closed'));
    child.send('end it');
    console.log('exit', await once(child, 'exit'));
  });
}
