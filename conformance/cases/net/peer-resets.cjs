// A reset fails a reader, and a write that was waiting for room. What came before it is still read.
const { once } = require('events');
const { connections } = require('../../helpers/tcp.cjs');

connections(2, async ([reading, writing]) => {
  reading.client.write('acknowledged');
  console.log(String(await once(reading.peer, 'data')));
  reading.peer.on('error', (error) => console.log(error.message, error.errno, error.syscall));
  reading.client.resetAndDestroy();
  console.log('close', await new Promise((resolve) => reading.peer.on('close', resolve)));

  writing.client.on('error', (error) => console.log('error', error.code));
  writing.client.on('close', (hadError) => console.log('close', hadError));
  writing.client.write(Buffer.alloc(32 << 20), (error) => console.log('write failed:', error instanceof Error));
  writing.peer.resetAndDestroy();
});
