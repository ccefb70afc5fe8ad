// The programs that more than one test looks at. Each is recorded when it is first asked for.
import { record } from './support.mjs';

function once(make) {
  let made;
  return () => (made ??= make());
}

/** A handler far down in another file, which throws on its second request. */
export const server = once(() => record({
  'main.cjs': `const http = require('http');
const { handle } = require('./lib/server.cjs');
const server = http.createServer(handle).listen(0, '127.0.0.1', () => {
  const get = (path, then) => http.get({ host: '127.0.0.1', port: server.address().port, path, agent: false }, then);
  get('/good', (response) => response.resume().on('end', () => get('/bad')));
});
`,
  'lib/server.cjs': `${'// The routes are further down.\n'.repeat(150)}exports.handle = function handleRequest(request, response) {
  console.log('serving', request.url);
  if (request.url === '/bad') throw new TypeError('no such route');
  response.end();
};
`,
}, 'explain', '--once', 'main.cjs'));

/** Four calls from one line, in all 24 orders. Only the order of the calls passes. */
export const arrivals = once(() => record({
  'results-by-order-of-arrival.cjs': `const fs = require('fs');
const arrived = [];
for (const index of [1, 2, 3, 4]) {
  fs.stat(__filename, () => arrived.push(index));
}
process.once('beforeExit', () => {
  console.log(arrived.join());
  if (arrived.join() !== '1,2,3,4') throw new Error(\`out of order: \${arrived}\`);
});
`,
}, 'explore', 'results-by-order-of-arrival.cjs'));
