// Four stuck reads hold every pool thread. `resolve4` talks to a name server from the loop, so it still answers.
// `lookup` needs a pool thread, as does any file call, so they wait.
//
//   minode examples/stuck-pool-dns.cjs
const dns = require('dns/promises');
const fs = require('fs/promises');
const { promisify } = require('util');
// A name server on loopback, so that the example needs no network.
const { nameServer } = require('../conformance/helpers/name-server.cjs');
const { startStuckReads } = require('./helpers/stuck-reads.cjs');

nameServer(async (resolver, server) => {
  const release = startStuckReads(4);
  let pool = 'while the reads were stuck';
  console.log('Four reads are stuck on a named pipe.');

  const lookup = dns.lookup('localhost').then(() => `lookup answered ${pool}.`);
  const stat = fs.stat(__filename).then(() => `stat answered ${pool}.`);
  const [address] = await promisify(resolver.resolve4).call(resolver, 'shop.test');
  console.log(`resolve4 answered ${address} ${pool}.`);

  console.log('Releasing the reads.');
  pool = 'only after the release';
  release();
  console.log(await lookup);
  console.log(await stat);
  server.close();
});
