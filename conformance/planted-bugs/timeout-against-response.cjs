// The timeout and the response both call back, if the response is late.
const net = require('net');
const { fixed, expect } = require('../helpers/planted-bug.cjs');

function ask(port, callback) {
  const socket = net.connect(port, '127.0.0.1');
  const timer = setTimeout(() => {
    if (fixed) socket.destroy();
    callback(new Error('timed out'));
  }, 30);
  socket.once('data', (answer) => {
    clearTimeout(timer);
    socket.destroy();
    callback(null, answer);
  });
}

let calls = 0;
const server = net.createServer((socket) => socket.on('error', () => {}).write('pong', () => socket.destroy()));
server.unref().listen(0, '127.0.0.1', () => ask(server.address().port, () => expect(++calls, 1, 'callbacks')));
