// 3,000 queries to a server on loopback, and as many lookups of localhost.
const dns = require('dns');
const { promisify } = require('util');
const { nameServer } = require('../helpers/name-server.cjs');

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
nameServer(async (resolver, socket) => {
  const resolve = promisify(resolver.resolve4).bind(resolver);
  let found = 0;
  for (let round = 0; round < 3000 * SCALE; round++) {
    found += (await resolve(`host${round}.test`)).length;
    found += (await dns.promises.lookup('localhost', 4)).family;
  }
  console.log(found);
  socket.close();
});
