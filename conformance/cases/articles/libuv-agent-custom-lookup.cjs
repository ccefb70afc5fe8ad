// An agent whose lookup uses resolve4 gets past a stuck pool; a plain agent does not.
const http = require('http');
const { hold, observe } = require('../../helpers/barrier.cjs');
const { get, serve } = require('../../helpers/http.cjs');
const { lookupVia, nameServer } = require('../../helpers/name-server.cjs');

nameServer((resolver, socket) => serve(async (port, server) => {
  await observe(hold(4), {
    plain: (done) => get({ host: 'localhost', port, agent: new http.Agent() }, done),
    custom: (done) => get({ host: 'localhost', port, agent: new http.Agent({ lookup: lookupVia(resolver) }) }, done),
  }, ['custom']);
  server.close();
  socket.close();
}));
