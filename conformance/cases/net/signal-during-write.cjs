// Signals that arrive while a large write is under way lose and repeat nothing.
const { connections } = require('../../helpers/tcp.cjs');

const sent = Buffer.alloc(16 << 20, 'abcdefg');
let heard = 0;
process.on('SIGUSR2', () => heard++);

connections(1, ([{ client, peer }]) => {
  const chunks = [];
  client.end(sent);
  peer.on('data', (chunk) => {
    chunks.push(chunk);
    process.kill(process.pid, 'SIGUSR2');
  });
  peer.on('close', () => console.log('intact:', Buffer.concat(chunks).equals(sent), 'heard:', heard > 0));
});
