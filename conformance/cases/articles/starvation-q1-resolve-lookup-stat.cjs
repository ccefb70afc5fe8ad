// With all four threads stuck, resolve4 completes while lookup and stat wait.
const dns = require('dns');
const { hold, observe } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');
const { nameServer } = require('../../helpers/name-server.cjs');

nameServer(async (resolver, socket) => {
  await observe(hold(4), {
    resolve4: (done) => resolver.resolve4('pay.test', (err, found) => done(err, String(found))),
    lookup: (done) => dns.lookup('localhost', (err) => done(err)),
    stat,
  }, ['resolve4']);
  socket.close();
});
