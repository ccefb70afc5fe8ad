// 250 MB through one TLS connection in the same process.
const tls = require('tls');
const { identity, pem } = require('../helpers/tls.cjs');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const block = Buffer.alloc(1 << 16, 'a');
let blocksLeft = 4000 * SCALE;

const server = tls.createServer(identity('good'), function pump(socket) {
  while (blocksLeft-- > 0) {
    if (!socket.write(block)) return socket.once('drain', () => pump(socket));
  }
  socket.end();
});

server.listen(0, '127.0.0.1', () => {
  let bytes = 0;
  const socket = tls.connect({ host: '127.0.0.1', port: server.address().port, ca: pem('root.crt') });
  socket.on('data', (chunk) => { bytes += chunk.length; }).on('end', () => {
    console.log(bytes);
    server.close();
  });
});
