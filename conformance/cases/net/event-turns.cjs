// In which turn, and how many ticks into it, each event of a socket, server or datagram socket arrives.
const dgram = require('dgram');
const net = require('net');
const { spin } = require('../../helpers/callbacks.cjs');
const { dir } = require('../../helpers/scratch.cjs');

let turn = 0;
let tick = 0;
let log = [];
const note = (text) => log.push(`${turn}.${tick} ${text}`);
const noting = (text) => (error) => note(`${text} ${error?.code ?? ''}`.trim());

function watch(name, emitter) {
  const { emit } = emitter;
  emitter.on('error', () => {}).emit = function (event, ...args) {
    if (!/Listener$|^prefinish$/.test(String(event))) noting(`${name}:${String(event)}`)(args[0]);
    return emit.call(this, event, ...args);
  };
  return emitter;
}

// Loopback delivers at once; each turn also leaves the kernel a moment, so that no order depends on speed.
async function scenario(name, start) {
  await new Promise(setImmediate);
  [turn, tick, log] = [0, 0, []];
  const countTicks = () => (tick < 6 ? process.nextTick(() => countTicks(tick++)) : (tick = '-'));
  process.nextTick(() => countTicks(start()));
  while (turn < 9) await new Promise((resolve) => setImmediate(() => resolve(spin(1), turn++)));
  console.log(`${name}\n  ${log.join('\n  ')}`);
}

async function main() {
  let onPeer;
  const server = net.createServer((peer) => onPeer(peer.on('error', () => {})));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const connect = (options) => watch('client', net.connect({ port: server.address().port, host: '127.0.0.1', ...options }));

  onPeer = (peer) => peer.resume();
  await scenario('end before connect', () => connect().end('x', noting('ended')).resume());
  await scenario('destroy before connect', () => connect().destroy().write('x', noting('written')));
  await scenario('destroy while connecting', () => {
    const client = connect();
    client.write('x', noting('written'));
    process.nextTick(() => client.destroy(Object.assign(new Error(), { code: 'MINE' })));
  });
  await scenario('destroy while ending', () => {
    const client = connect().on('connect', () => process.nextTick(() => client.destroy()));
    client.end(noting('ended'));
  });
  await scenario('destroySoon', () => connect().destroySoon());
  await scenario('never connected', () => watch('client', new net.Socket()).end(noting('ended')).destroy());
  await scenario('missing path', () => watch('client', net.connect(`${dir}/none`)));
  await scenario('failed lookup', () => connect({ host: 'localhost', lookup: (name, options, done) => done(new Error()) }));

  onPeer = (peer) => peer.end('x').resume();
  await scenario('peer ends', () => connect().resume());
  await scenario('write after the peer ended', () => {
    const client = connect().on('end', () => setImmediate(() => client.write('y', noting('written'))));
    client.resume();
  });
  server.close();

  await scenario('listen and close', () => {
    const other = watch('server', net.createServer()).listen(`${dir}/socket`, () => other.close(noting('closed')));
  });
  await scenario('close without listening', () => watch('server', net.createServer()).close(noting('closed')));
  await scenario('datagram before bind', () => {
    const receiver = watch('receiver', dgram.createSocket('udp4', () => receiver.close()));
    receiver.bind(0, '127.0.0.1', () => {
      const sender = watch('sender', dgram.createSocket('udp4'));
      sender.send('x', receiver.address().port, '127.0.0.1', () => sender.close(noting('closed')));
    });
  });
  await scenario('failed spawn', () => {
    const child = watch('child', require('child_process').spawn('/no/such/program', { stdio: ['pipe', 'pipe', 'ignore'] }));
    watch('stdin', child.stdin);
    watch('stdout', child.stdout);
  });
}
main();
