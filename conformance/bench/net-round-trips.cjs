// 50,000 small round trips over one TCP connection.
const net = require('net');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const TRIPS = 50000 * SCALE;
const server = net.createServer((peer) => peer.on('data', (chunk) => peer.write(chunk)));
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1', () => client.write('ping'));
  let trips = 0;
  client.on('data', () => (++trips < TRIPS ? client.write('ping') : client.end()));
  client.on('close', () => {
    console.log(trips, client.bytesRead);
    server.close();
  });
});
