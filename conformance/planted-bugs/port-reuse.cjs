// A restart waits a moment for the old server, which saves its state before it lets go of the port.
const fs = require('fs');
const net = require('net');
const { fixed, file } = require('../helpers/planted-bug.cjs');

const old = net.createServer().listen(0, '127.0.0.1', () => {
  const { port } = old.address();
  const restart = () => {
    const fresh = net.createServer().listen(port, '127.0.0.1', () => fresh.close());
  };
  fs.writeFile(file('state'), 'saved', () => old.close(() => fixed && restart()));
  if (!fixed) setTimeout(restart, 20);
});
