// TCP, UDP, a child's pipe and a timer update one counter on one thread without locks.
const { connections } = require('../../helpers/tcp.cjs');

const seen = [];
const note = (label) => seen.push(label);
connections(1, ([{ client, peer }]) => {
  peer.on('data', () => note('tcp'));
  client.end('x').resume();
  const udp = require('dgram').createSocket('udp4').on('message', () => { note('udp'); udp.close(); });
  udp.bind(0, '127.0.0.1', () => udp.send('x', udp.address().port, '127.0.0.1'));
  require('child_process').spawn('echo').stdout.on('data', () => note('pipe'));
  setTimeout(note, 1, 'timer');
});
process.on('exit', () => console.log(seen.length, seen.sort().join()));
