// A fifth thread serves the lookup while exactly four are stuck.
// env: UV_THREADPOOL_SIZE=5
const { hold, observe } = require('../../helpers/barrier.cjs');
const { get, serve } = require('../../helpers/http.cjs');

serve(async (port, server) => {
  await observe(hold(4), { payout: (done) => get({ host: 'localhost', port }, done) }, ['payout']);
  server.close();
});
