// resolve4 asks the name server even for a name in the hosts file; lookup reads the hosts file.
const dns = require('dns');
const { nameServer } = require('../../helpers/name-server.cjs');

nameServer((resolver, socket) => resolver.resolve4('localhost', (err, found) => {
  console.log('resolve4:', err ? err.code : found.join());
  socket.close();
  dns.lookup('localhost', { family: 4 }, (err, address) => console.log('lookup:', err ? err.code : address));
}), [127, 0, 0, 9]);
