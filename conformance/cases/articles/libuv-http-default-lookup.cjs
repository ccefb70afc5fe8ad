// http.get resolves a name with dns.lookup, so it queues for the pool; an address does not.
const { hold, observe } = require('../../helpers/barrier.cjs');
const { get, serve } = require('../../helpers/http.cjs');

serve(async (port, server) => {
  await observe(hold(4), {
    name: (done) => get({ host: 'localhost', port }, done),
    address: (done) => get({ host: '127.0.0.1', port }, done),
  }, ['address']);
  server.close();
});
