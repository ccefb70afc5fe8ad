// With the pool stuck, a new connection to a host name goes nowhere.
const { hold, observe } = require('../../helpers/barrier.cjs');
const { get, serve } = require('../../helpers/http.cjs');

serve(async (port, server) => {
  await observe(hold(4), { payout: (done) => get({ host: 'localhost', port }, done) });
  server.close();
});
