// A new connection to a host name starts with `dns.lookup`, which needs a pool thread. An open connection does not.
// So while four stuck reads hold the pool, requests on a keep-alive connection get through and new ones wait.
//
//   minode examples/keep-alive.cjs
const { once } = require('events');
const http = require('http');
const { text } = require('stream/consumers');
const { startStuckReads } = require('./helpers/stuck-reads.cjs');

async function main() {
  const server = http.createServer((request, response) => response.end('ok')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();

  let pool = 'while the reads were stuck';
  async function ask(agent) {
    const [response] = await once(http.get({ host: 'localhost', port, agent }), 'response');
    await text(response);
    return `answered ${pool}`;
  }

  const keepAlive = new http.Agent({ keepAlive: true, maxSockets: 1 });
  await ask(keepAlive);
  const release = startStuckReads(4);
  console.log('One connection is open, and four reads are stuck on a named pipe.');

  const onNewConnections = [ask(false), ask(false), ask(false)];
  const onOpenConnection = [ask(keepAlive), ask(keepAlive), ask(keepAlive)];
  for (const answer of onOpenConnection) console.log(`Open connection: ${await answer}.`);

  console.log('Releasing the reads.');
  pool = 'only after the release';
  release();
  for (const answer of onNewConnections) console.log(`New connection:  ${await answer}.`);
  keepAlive.destroy();
  server.close();
}

main();
