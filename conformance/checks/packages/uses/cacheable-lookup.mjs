// Cached look-ups through a DNS server on loopback, alone and as the `lookup` of HTTP requests.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import CacheableLookup from 'cacheable-lookup';
import { record, resolverFor, serve } from '../../../cases/dns/helpers/server.cjs';

let queries = 0;
const nameServer = await serve(({ type, reply }) => {
  queries++;
  return reply(type === 'A' ? [record('A', [127, 0, 0, 1])] : []);
});
const resolver = resolverFor([nameServer]);

// Without `lookup: false` a name that has no record would be passed on to the system's resolver.
const cacheable = new CacheableLookup({ resolver, lookup: false });
const show = (label, { address, family, ttl, source }) => console.log(label, address, family, ttl, source, queries);

show('first', await cacheable.lookupAsync('one.test'));
show('cached', await cacheable.lookupAsync('one.test'));
for (const entry of await Promise.all([1, 2].map(() => cacheable.lookupAsync('two.test')))) show('shared', entry);
cacheable.clear('one.test');
show('cleared', (await cacheable.lookupAsync('one.test', { all: true }))[0]);
await cacheable.lookupAsync('one.test', 6).catch((error) => console.log(error.code, error.hostname));

const server = http.createServer((request, response) => response.end(request.headers.host.split(':')[0]));
await once(server.listen(0, '127.0.0.1'), 'listening');
const agent = new http.Agent();
cacheable.install(agent);
for (const options of [{ lookup: cacheable.lookup }, { agent }, { agent }]) {
  const [response] = await once(http.get(`http://web.test:${server.address().port}`, options), 'response');
  console.log(response.statusCode, await text(response), queries);
}
cacheable.uninstall(agent);
server.close();
