// 300 full, verified TLS 1.3 handshakes with a server in the same process, each carrying one message.
const tls = require('tls');
const { identity, pem } = require('../helpers/tls.cjs');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const secureContext = tls.createSecureContext({ ca: pem('root.crt') });
const server = tls.createServer(identity('good'), (socket) => socket.end('hello'));

server.listen(0, '127.0.0.1', async () => {
  let bytes = 0;
  for (let count = 0; count < 300 * SCALE; count++) {
    const socket = tls.connect({ host: '127.0.0.1', port: server.address().port, secureContext });
    await new Promise((resolve) => socket.on('data', (chunk) => { bytes += chunk.length; }).on('close', resolve));
  }
  console.log(bytes);
  server.close();
});
