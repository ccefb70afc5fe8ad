// A request goes through whatever a program has made of the methods of its agent and its socket.
const http = require('http');

const calls = [];

function spyOn(target, names) {
  for (const name of names) {
    const original = target[name];
    target[name] = function (...args) {
      calls.push([name, ...args.filter((arg) => typeof arg !== 'object' && typeof arg !== 'function')].join(' '));
      return original.apply(this, args);
    };
  }
}

const agent = new http.Agent({ keepAlive: true, maxSockets: 1, timeout: 60_000 });
spyOn(agent, ['addRequest', 'createSocket', 'keepSocketAlive', 'removeSocket', 'reuseSocket']);
spyOn(http.ClientRequest.prototype, ['onSocket', '_implicitHeader']);

const server = http.createServer((req, res) => res.end(`${req.method} ${req.url} ${req.headers.authorization}`));
const sizes = (lists) => Object.values(lists).map((list) => list.length);

function fetchText(url, options) {
  return new Promise((resolve) => {
    const req = http.get(url, { agent, ...options }, (res) => {
      res.setEncoding('utf8').on('data', (text) => calls.push(text));
    });
    req.on('socket', (socket) => {
      if (!Object.hasOwn(socket, 'ref')) spyOn(socket, ['ref', 'unref', 'setKeepAlive']);
      calls.push(`socket, reused: ${req.reusedSocket}`);
    });
    req.on('close', () => setImmediate(resolve));
  });
}

function report(title) {
  console.log(title, calls.splice(0), sizes(agent.sockets), sizes(agent.freeSockets), sizes(agent.requests));
}

server.listen(0, '127.0.0.1', async () => {
  const origin = `127.0.0.1:${server.address().port}`;
  await fetchText(`http://a%20b:c@${origin}/first?x=1#y`);
  report('new');
  await fetchText(new URL(`http://${origin}/second`), { method: 'delete' });
  report('reused');
  await Promise.all(['/third', '/fourth'].map((path) => fetchText(`http://${origin}`, { path })));
  report('queued');
  console.log(Object.values(agent.freeSockets)[0][0].timeout);
  agent.destroy();
  server.close();
});
