// Messages arrive in the poll phase, each with its own drain, and a port closes in the close phase.
const { receiveMessageOnPort } = require('worker_threads');

const { port1, port2 } = new MessageChannel();
port2.on('message', (value) => {
  console.log('message', value);
  process.nextTick(() => console.log('tick after', value));
});
port1.on('close', () => console.log('sender closed'));
port2.on('close', () => console.log('receiver closed'));
for (const value of [0, 1, 2]) port1.postMessage(value);
console.log(receiveMessageOnPort(port2), port1.hasRef(), port2.hasRef());
port1.close();
setImmediate(() => console.log('immediate'));
