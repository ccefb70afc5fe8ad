// 6,000 small POST requests from a keep-alive agent to a server in the same process, 16 at a time.
const http = require('http');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const COUNT = 6000 * SCALE;
let started = 0;
let finished = 0;
let bytes = 0;

const server = http.createServer((req, res) => req.on('data', (chunk) => res.write(chunk)).on('end', () => res.end()));

function next(options) {
  if (started++ >= COUNT) return;
  http.request(options, (res) => {
    res.on('data', (chunk) => { bytes += chunk.length; }).on('end', () => {
      if (++finished < COUNT) return next(options);
      console.log(bytes);
      server.close();
    });
  }).end('ping');
}

server.listen(0, '127.0.0.1', () => {
  const options = { host: '127.0.0.1', port: server.address().port, method: 'POST' };
  for (let lane = 0; lane < 16; lane++) next(options);
});
