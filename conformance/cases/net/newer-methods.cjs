// BlockList's removals, a socket's type of service, BoundSocket, and dgram's synchronous calls.
const dgram = require('dgram');
const { once } = require('events');
const net = require('net');
const { attempt } = require('../../helpers/attempt.cjs');

const list = new net.BlockList();
for (const cidr of ['10.1.2.3/8', '::1/128', '10.0.0.0', '10.0.0.0/x', '10.0.0.0/33'])
  attempt(() => list.addCIDR(cidr));
list.addAddresses(['127.0.0.2', '127.0.0.2', '127.0.0.3']);
list.addRange('127.0.1.1', '127.0.1.9');
console.log(list.size, list.rules);
list.removeCIDR('10.1.2.3/8');
list.removeAddress('::ffff:127.0.0.2', 'ipv6');
list.removeRange('127.0.1.1', '127.0.1.9');
console.log(list.rules, list.check('10.0.0.1'), list.clear(), list.size);

(async () => {
  const [forServer, forClient] = [
    new net.BoundSocket({ host: '127.0.0.1' }),
    new net.BoundSocket({ host: '127.0.0.1' }),
  ];
  const [{ port }, { port: ownPort }] = [forServer.address(), forClient.address()];
  const server = net.createServer().listen(forServer);
  attempt(() => forServer.address());
  const client = new net.Socket({ handle: forClient }).setTypeOfService(16).connect(port, '127.0.0.1');
  const [[accepted]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  console.log(
    accepted.remotePort === ownPort,
    client.getTypeOfService(),
    accepted.setTypeOfService(8).getTypeOfService(),
  );
  attempt(() => client.setTypeOfService(256));
  for (const socket of [client, accepted]) socket.destroy();
  server.close();

  const [receiver, sender] = [dgram.createSocket('udp4'), dgram.createSocket('udp4')];
  const address = receiver.bindSync({ address: '127.0.0.1' });
  attempt(() => sender.connectSync(address.port, 'localhost'));
  sender.connectSync(address.port);
  sender.send('at once');
  console.log(String((await once(receiver, 'message'))[0]));
  for (const socket of [receiver, sender]) socket.close();

  for (const family of ['IPv4', 'IPv6'])
    net.connect({ port, family, lookup: (host, options) => console.log(options) }).destroy();
})();
