// resolve4 talks to its name server from the loop, so it works while the pool is stuck.
const { hold, observe } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');
const { nameServer } = require('../../helpers/name-server.cjs');

nameServer(async (resolver, socket) => {
  await observe(hold(4), {
    stat,
    resolve4: (done) => resolver.resolve4('service.test', (err, found) => done(err, String(found))),
  }, ['resolve4']);
  socket.close();
});
