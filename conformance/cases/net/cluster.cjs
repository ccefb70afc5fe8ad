// Two workers share one port: the primary hands them connections in turn, and the port closes when they have left.
const cluster = require('cluster');
const { once } = require('events');
const net = require('net');

const ask = (port) => net.connect(port, '127.0.0.1').toArray().then(String, (error) => error.code);

async function start() {
  const worker = cluster.fork();
  const events = [];
  for (const event of ['online', 'listening']) worker.on(event, () => events.push(event));
  const [{ port, ...place }] = await once(worker, 'listening');
  console.log(worker.id, worker.state, place, events);
  return { worker, port };
}

async function lead() {
  const first = await start();
  const second = await start();
  console.log('same port', first.port === second.port, Object.keys(cluster.workers));

  const answers = new Set();
  for (let turn = 0; turn < 4; turn++) answers.add(await ask(first.port));
  console.log([...answers].sort());

  first.worker.disconnect();
  console.log(await once(first.worker, 'exit'), first.worker.exitedAfterDisconnect);
  console.log(await ask(first.port));

  second.worker.process.kill('SIGKILL');
  await Promise.all([once(second.worker, 'exit'), once(second.worker, 'disconnect')]);
  console.log(second.worker.exitedAfterDisconnect, cluster.workers, await ask(first.port));
}

if (cluster.isPrimary) lead();
else net.createServer((socket) => socket.end(`worker ${cluster.worker.id}`)).listen(0, '127.0.0.1');
