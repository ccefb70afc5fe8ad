// Connected pairs of TCP sockets on loopback.
const net = require('net');

/** Opens `count` connections. `ready` gets `[{ client, peer }]`, with the listener already closed. */
function connections(count, ready) {
  const made = [];
  const server = net.createServer().listen(0, '127.0.0.1', async () => {
    while (made.length < count) {
      const client = net.connect(server.address().port, '127.0.0.1');
      const [peer] = await Promise.all([
        new Promise((resolve) => server.once('connection', resolve)),
        new Promise((resolve) => client.once('connect', resolve)),
      ]);
      made.push({ client, peer });
    }
    server.close();
    setTimeout(ready, 5, made);
  });
}

module.exports = { connections };
