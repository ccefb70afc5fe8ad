// UDP works while the pool is stuck.
const { hold, observe } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');

observe(hold(4), {
  stat,
  udp(done) {
    const socket = require('dgram').createSocket('udp4');
    socket.on('message', (data) => { socket.close(); done(null, String(data)); });
    socket.bind(0, '127.0.0.1', () => socket.send('datagram', socket.address().port, '127.0.0.1'));
  },
}, ['udp']);
