// Timers and immediates run while the pool is stuck.
const { hold, observe } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');

observe(hold(4), {
  stat,
  timeout: (done) => setTimeout(done, 1),
  interval(done) { const id = setInterval(() => done(clearInterval(id)), 1); },
  immediate: (done) => setImmediate(done),
}, ['timeout', 'interval', 'immediate']);
