// 4,000 connections that each carry one line, 16 at a time.
const net = require('net');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
let started = 0;
let answered = 0;
const server = net.createServer((peer) => peer.end('hello\n'));
function next() {
  if (started++ >= 4000 * SCALE) return server.unref();
  net
    .connect(server.address().port, '127.0.0.1')
    .on('data', () => answered++)
    .on('close', next);
}
server.listen(0, '127.0.0.1', () => Array.from({ length: 16 }, next));
process.on('exit', () => console.log(answered));
