// A loopback HTTP server and a client for it.
const http = require('http');

/** Starts a server that answers `pong`. `ready` gets its port and the server. */
function serve(ready, onRequest = () => {}) {
  const server = http.createServer((request, response) => {
    onRequest();
    response.end('pong');
  });
  server.listen(0, '127.0.0.1', () => ready(server.address().port, server));
}

/** Fetches a body, on a new connection unless `options` names an agent. */
function get(options, done) {
  http.get({ agent: false, ...options }, (response) => {
    let body = '';
    response.on('data', (chunk) => { body += chunk; }).on('end', () => done(null, body));
  }).on('error', done);
}

module.exports = { get, serve };
