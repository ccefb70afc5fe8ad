// A lookup option built on resolve4 gets the request past a stuck pool.
const { hold, observe } = require('../../helpers/barrier.cjs');
const { get, serve } = require('../../helpers/http.cjs');
const { lookupVia, nameServer } = require('../../helpers/name-server.cjs');

nameServer((resolver, socket) => serve(async (port, server) => {
  const lookup = lookupVia(resolver);
  await observe(hold(4), { payout: (done) => get({ host: 'localhost', port, lookup }, done) }, ['payout']);
  server.close();
  socket.close();
}));
