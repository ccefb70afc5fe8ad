// Sockets, lookups and children show up on diagnostics channels and to performance observers.
const { subscribe } = require('diagnostics_channel');
const net = require('net');

const channels = ['net.client.socket', 'net.server.socket', 'udp.socket', 'child_process'];
for (const name of [...channels, 'tracing:net.server.listen:asyncStart', 'tracing:net.server.listen:asyncEnd']) {
  subscribe(name, (message) => console.log(name, Object.keys(message)));
}
const entries = [];
new PerformanceObserver((list) => entries.push(...list.getEntries())).observe({ entryTypes: ['dns', 'net'] });
process.on('exit', () =>
  entries.forEach(({ entryType, name, detail }) => console.log(entryType, name, Object.keys(detail))),
);

require('dgram').createSocket('udp4').close();
require('child_process').spawn('true');
const server = net.createServer((peer) => peer.end(() => server.close()));
server.listen(0, '127.0.0.1', () =>
  net.connect({ port: server.address().port, host: 'localhost', family: 4 }).resume(),
);
