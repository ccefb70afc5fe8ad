// A client's events keep the store in which it connected. An accepted socket's have none.
const { AsyncLocalStorage } = require('async_hooks');
const net = require('net');

const storage = new AsyncLocalStorage();
const seen = {};
const note = (event) => () => (seen[event] = storage.getStore());

const server = net.createServer((peer) => {
  note('connection')();
  peer.on('data', note('peer data')).on('close', note('peer close')).end('x');
  server.close();
});
function connect() {
  const client = net.connect(server.address().port, '127.0.0.1', note('connect'));
  client.on('data', note('client data')).on('close', note('client close')).write('y');
}
storage.run('server', () => server.listen(0, '127.0.0.1', () => storage.run('client', connect)));
process.on('exit', () =>
  Object.keys(seen)
    .sort()
    .forEach((event) => console.log(event, seen[event])),
);
