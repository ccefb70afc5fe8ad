// 500 MB of chunked body from a server to a client in the same process.
const http = require('http');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const block = Buffer.alloc(1 << 16, 'a');
let blocksLeft = 8000 * SCALE;

const server = http.createServer(function pump(_req, res) {
  while (blocksLeft-- > 0) {
    if (!res.write(block)) return res.once('drain', () => pump(null, res));
  }
  res.end();
});

server.listen(0, '127.0.0.1', () => {
  let bytes = 0;
  http.get({ host: '127.0.0.1', port: server.address().port }, (res) => {
    res.on('data', (chunk) => { bytes += chunk.length; }).on('end', () => {
      console.log(bytes);
      server.close();
    });
  });
});
