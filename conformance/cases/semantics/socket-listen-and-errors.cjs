// Listening and its errors come on ticks; a refused connect comes from poll, and its close after check.
const net = require('net');
const { say } = require('../../helpers/callbacks.cjs');

const server = net.createServer().listen(0, '127.0.0.1', () => {
  console.log('listening');
  const { port } = server.address();
  net.createServer().listen(port, '127.0.0.1').on('error', (err) => console.log(err.code));
  setImmediate(() => {
    console.log('immediate 1');
    server.close();
    net.connect(port, '127.0.0.1').on('error', (err) => console.log(err.code)).on('close', say('close'));
    setImmediate(() => { console.log('immediate 2'); setImmediate(say('immediate 3')); });
  });
});
console.log('address right after listen:', server.address());
process.nextTick(() => { console.log('tick 1'); process.nextTick(say('tick 2')); });
