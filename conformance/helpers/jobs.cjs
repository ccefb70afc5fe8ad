// Calls that use the thread pool, each taking only a callback, and ways to count and limit them.
const fs = require('fs');

/** The cheapest pool job: one trip. */
const stat = (done) => fs.stat(__filename, done);

/** One job on the pool's slow queue. */
const lookup = (done) => require('dns').lookup('localhost', (error) => done(error));

/** A password check: one job that computes for some milliseconds. */
const check = (done) => require('crypto').scrypt('secret', 'salt', 16, { N: 8192 }, done);

/** How many threads the process has now. */
const threadCount = () => fs.readdirSync('/proc/self/task').length;

/** Makes `submit(job, done)`, which lets at most `max` jobs reach the pool at once. `submit.peak` is the most seen. */
function limiter(max) {
  const waiting = [];
  let active = 0;
  function pump() {
    while (active < max && waiting.length) {
      const [job, done] = waiting.shift();
      submit.peak = Math.max(submit.peak, ++active);
      job(() => {
        active--;
        done();
        pump();
      });
    }
  }
  function submit(job, done) {
    waiting.push([job, done]);
    pump();
  }
  submit.peak = 0;
  return submit;
}

module.exports = { check, limiter, lookup, stat, threadCount };
