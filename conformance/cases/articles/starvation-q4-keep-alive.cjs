// Three calls reuse an open connection and get through; three new connections wait.
const http = require('http');
const { hold, observe } = require('../../helpers/barrier.cjs');
const { get, serve } = require('../../helpers/http.cjs');

serve((port, server) => {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const reused = (done) => get({ host: 'localhost', port, agent }, done);
  const fresh = (done) => get({ host: 'localhost', port }, done);
  reused(() => setImmediate(async () => {
    await observe(hold(4), {
      reused1: reused, reused2: reused, reused3: reused, fresh1: fresh, fresh2: fresh, fresh3: fresh,
    }, ['reused1', 'reused2', 'reused3']);
    agent.destroy();
    server.close();
  }));
});
