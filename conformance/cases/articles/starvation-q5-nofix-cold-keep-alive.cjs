// A keep-alive agent with no open connection still needs one lookup.
const http = require('http');
const { hold, observe } = require('../../helpers/barrier.cjs');
const { get, serve } = require('../../helpers/http.cjs');

serve(async (port, server) => {
  const agent = new http.Agent({ keepAlive: true });
  await observe(hold(4), { payout: (done) => get({ host: 'localhost', port, agent }, done) });
  agent.destroy();
  server.close();
});
