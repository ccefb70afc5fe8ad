// 30,000 datagrams, each echoed.
const dgram = require('dgram');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const server = dgram.createSocket('udp4', (message, from) => server.send(message, from.port, from.address));
server.bind(0, '127.0.0.1', () => {
  const { port } = server.address();
  const ping = Buffer.from('ping');
  let trips = 0;
  const client = dgram.createSocket('udp4', () => {
    if (++trips < 30000 * SCALE) return client.send(ping, port, '127.0.0.1');
    console.log(trips);
    client.close();
    server.close();
  });
  client.send(ping, port, '127.0.0.1');
});
