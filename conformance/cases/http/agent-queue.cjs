// Requests beyond maxSockets wait, share the socket, and keep their own async context.
const http = require('http');
const { listen } = require('../../helpers/raw-http.cjs');
const { AsyncLocalStorage } = require('async_hooks');

const storage = new AsyncLocalStorage();
const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
const count = (lists) => Object.values(lists).flat().length;
const show = (moment) =>
  console.log(moment, count(agent.sockets), 'busy', count(agent.freeSockets), 'free', count(agent.requests), 'queued');
const server = http.createServer((req, res) => res.end(req.url)).on('connection', () => console.log('connection'));

listen(server).then(async (address) => {
  const get = (name) =>
    storage.run(
      name,
      () =>
        new Promise((resolve) => {
          const req = http.get({ ...address, agent, path: `/${name}` }, (res) => {
            res.on('data', (body) =>
              console.log(`${body} in context ${storage.getStore()}, reused ${req.reusedSocket}`),
            );
            res.on('close', resolve);
          });
        }),
    );
  const all = Promise.all(['a', 'b', 'c'].map(get));
  show('asked');
  await all;
  show('answered');
  await get('d');
  server.close();
});
