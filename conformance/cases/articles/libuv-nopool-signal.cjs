// Signals are delivered while the pool is stuck.
const { hold, observe } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');

observe(hold(4), {
  stat,
  signal(done) {
    process.once('SIGTERM', (name) => done(null, name));
    process.kill(process.pid, 'SIGTERM');
  },
}, ['signal']);
