// Liveness is not rechecked after the timers pass that precedes the loop, so one full turn follows.
const { run } = require('../../helpers/scratch.cjs');

const body = `setTimeout(() => setImmediate(() => console.log('ran')).unref(), DELAY); const t = Date.now(); while (Date.now() - t < 5);`;
run('timer due before the loop', body.replace('DELAY', 1));
run('timer due inside the loop', body.replace('DELAY', 100));
