// Datagrams keep their bounds and name their sender. A connected socket hears of a closed port.
const dgram = require('dgram');
const { once } = require('events');

const server = dgram.createSocket('udp4').bind(0, '127.0.0.1', async () => {
  const client = dgram.createSocket('udp4');
  const { port } = server.address();
  for (const args of [['text'], [['two ', Buffer.from('parts')]], ['a slice', 2, 3], ['']]) {
    client.send(...args, port, '127.0.0.1');
    const [message, sender] = await once(server, 'message');
    console.log(JSON.stringify(String(message)), { ...sender, port: sender.port === client.address().port });
  }
  const failure = await new Promise((resolve) => client.send(Buffer.alloc(70000), port, '127.0.0.1', resolve));
  console.log(failure.code, failure.syscall);

  client.connect(port, '127.0.0.1');
  await once(client, 'connect');
  await once(server.close(), 'close');
  client.send('nobody');
  console.log((await once(client, 'error'))[0].message);
  client.close();
});
