// Spawning a child, feeding it, reading it and seeing it end work while the pool is stuck.
const { hold, observe } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');

observe(hold(4), {
  stat,
  child(done) {
    const child = require('child_process').spawn('cat');
    let out = '';
    child.stdout.on('data', (data) => { out += data; });
    child.on('close', (code) => done(null, `${out}, code ${code}`));
    child.stdin.end('round trip');
  },
}, ['child']);
