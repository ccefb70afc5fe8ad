// A BlockList matches addresses, ranges and subnets across families, and stops a connect before it is made.
const net = require('net');

const list = new net.BlockList();
list.addAddress('127.0.0.1');
list.addRange('10.0.0.5', '10.0.0.9');
list.addSubnet('fd00::', 8, 'ipv6');
list.addSubnet(new net.SocketAddress({ address: '192.168.1.7' }), 24);
console.log(list);

const copy = new net.BlockList();
copy.fromJSON(JSON.stringify(list));
for (const address of [
  '10.0.0.4',
  '10.0.0.9',
  '192.168.1.200',
  '192.168.2.0',
  '::ffff:10.0.0.6',
  'fdff::1',
  'fe00::',
  'x',
]) {
  const family = address.includes(':') ? 'ipv6' : 'ipv4';
  console.log(address, list.check(address, family), copy.check(address, family));
}
console.log(net.SocketAddress.parse('[0::1]:81'), net.SocketAddress.parse('nothing'));
for (const bad of [
  () => list.addAddress('x'),
  () => list.addSubnet('1.1.1.1', 33),
  () => list.addRange('1.1.1.2', '1.1.1.1'),
]) {
  try {
    bad();
  } catch (error) {
    console.log(error.code);
  }
}

const server = net.createServer().listen(0, '127.0.0.1', () => {
  net.connect({ host: '127.0.0.1', port: server.address().port, blockList: list }).on('error', (error) => {
    console.log(error.code, error.message);
    server.close();
  });
});
