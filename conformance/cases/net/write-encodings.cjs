// Strings are encoded as they are written, alone or corked together with bytes.
const { connections } = require('../../helpers/tcp.cjs');

connections(1, async ([{ client, peer }]) => {
  client.write('é\ud800');
  client.write('é', 'latin1');
  client.cork();
  client.write('00ff', 'hex');
  client.write(new Uint16Array([0x0201]));
  client.write('');
  client.end('a', 'utf16le');
  console.log(Buffer.concat(await peer.toArray()), client.bytesWritten, peer.bytesRead);
});
