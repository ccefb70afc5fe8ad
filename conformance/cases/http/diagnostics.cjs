// The diagnostics channels of one exchange.
const http = require('http');
const { listen } = require('../../helpers/raw-http.cjs');
const { subscribe } = require('diagnostics_channel');

for (const name of [
  'client.request.created',
  'client.request.start',
  'client.response.finish',
  'server.response.created',
  'server.request.start',
  'server.response.finish',
])
  subscribe(`http.${name}`, (message) => console.log(name, Object.keys(message).join()));

const server = http.createServer((req, res) => res.end());
listen(server).then((address) =>
  http.get({ ...address, agent: false }, (res) => res.resume().on('end', () => server.close())),
);
