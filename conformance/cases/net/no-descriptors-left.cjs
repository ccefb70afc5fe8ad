// With no descriptor left, each call fails with EMFILE, a server sheds what it cannot accept, and all recover.
const { spawn, spawnSync } = require('child_process');
const dgram = require('dgram');
const { once } = require('events');
const fs = require('fs');
const net = require('net');

const failure = async (emitter) => (await once(emitter, 'error'))[0].code;

async function main() {
  const server = net.createServer((peer) => peer.end('served'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  console.log('at first', String(await net.connect(port, '127.0.0.1').toArray()));
  // A debug build reads its library from disk, so what is needed later is used once now.
  await once(spawn('true'), 'close');
  await failure(net.createServer().listen(port, '127.0.0.1'));
  spawnSync('true');

  const taken = [];
  try {
    for (;;) taken.push(fs.openSync(__filename));
  } catch (error) {
    console.log('open', error.code);
  }
  console.log('connect', await failure(net.connect(port, '127.0.0.1')));
  console.log('listen', await failure(net.createServer().listen(0, '127.0.0.1')));
  console.log('bind', await failure(dgram.createSocket('udp4').bind(0, '127.0.0.1')));
  console.log('spawn', await failure(spawn('true')));
  console.log('spawnSync', spawnSync('true').error.code);
  fs.closeSync(taken.pop());
  console.log('shed', await net.connect(port, '127.0.0.1').toArray());

  taken.forEach((fd) => fs.closeSync(fd));
  console.log('at last', String(await net.connect(port, '127.0.0.1').toArray()));
  server.close();
}

if (process.argv[2]) main();
else process.stdout.write(require('../../helpers/shell.cjs').shell('ulimit -n 64; again limited').stdout);
