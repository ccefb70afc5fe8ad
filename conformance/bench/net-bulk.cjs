// 512 MB through an echo server, with back-pressure.
const net = require('net');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const chunk = Buffer.alloc(64 << 10, 'x');
const server = net.createServer((peer) => peer.pipe(peer));
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1');
  let left = 8192 * SCALE;
  function fill() {
    while (left-- > 0) if (!client.write(chunk)) return;
    client.end();
  }
  client.on('connect', fill).on('drain', fill).resume();
  client.on('close', () => {
    console.log(client.bytesRead);
    server.close();
  });
});
