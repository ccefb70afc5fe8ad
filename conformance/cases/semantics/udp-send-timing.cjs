// UDP listening, send and close callbacks all come from the tick queue.
const { say } = require('../../helpers/callbacks.cjs');

const socket = require('dgram').createSocket('udp4');
socket.on('message', () => {
  console.log('message');
  socket.close(say('close'));
  setImmediate(say('immediate 2'));
});
socket.bind(0, '127.0.0.1', () => {
  console.log('listening');
  socket.send('x', socket.address().port, '127.0.0.1', say('sent'));
  Promise.resolve().then(say('reaction'));
});
setImmediate(say('immediate 1'));
