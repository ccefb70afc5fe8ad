// Two sockets become ready in either order.
const { seen } = require('../helpers/order.cjs');

for (const label of ['a', 'b']) {
  const socket = require('dgram').createSocket('udp4');
  socket.on('message', () => { seen.push(label); socket.close(); });
  socket.bind(0, '127.0.0.1', () => socket.send('x', socket.address().port, '127.0.0.1'));
}
