// A peer that stops reading makes the writer wait and time out. Nothing is lost when it reads again.
const { connections } = require('../../helpers/tcp.cjs');

const SIZE = 24 << 20;

connections(1, ([{ client, peer }]) => {
  console.log(
    'room left:',
    client.write(Buffer.alloc(SIZE, 'ab'), () => console.log('written')),
  );
  client.end('tail', () => console.log('finished'));
  client.setTimeout(20, async () => {
    console.log('timeout; waiting', client.writableLength, 'of', client.bytesWritten);
    client.setTimeout(0);
    const received = Buffer.concat(await peer.toArray());
    console.log('intact:', received.equals(Buffer.concat([Buffer.alloc(SIZE, 'ab'), Buffer.from('tail')])));
  });
});
