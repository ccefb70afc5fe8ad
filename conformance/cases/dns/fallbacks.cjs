// A truncated answer is asked for again over TCP, a closed port passes the query on, and nothing is cached.
const dgram = require('dgram');
const { once } = require('events');
const { TRUNCATED, record, resolverFor, serve } = require('./helpers/server.cjs');

async function closedPort() {
  const socket = dgram.createSocket('udp4');
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const { port } = socket.address();
  await once(socket.close(), 'close');
  return `127.0.0.1:${port}`;
}

function answer({ name, reply }, transport) {
  console.log('asked', name, transport);
  if (name === 'long.test') return reply(Array(60).fill(record('A', [10, 0, 0, 1])));
  return name === 'big.test' && transport === 'udp' ? reply([], TRUNCATED) : reply([record('A', [10, 0, 0, 1])]);
}

serve(answer).then(async (server) => {
  const closed = await closedPort();
  console.log(await resolverFor([server]).resolve4('big.test'));
  console.log((await resolverFor([server]).resolve4('long.test')).length);
  console.log(await resolverFor([closed, server]).resolve4('second.test'));
  await resolverFor([closed])
    .resolve4('none.test')
    .catch((error) => console.log(error.code));
  const resolver = resolverFor([server]);
  for (let round = 0; round < 2; round++) await resolver.resolve4('twice.test');
});
