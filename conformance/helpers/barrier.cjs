// Holds pool threads on named pipes, to show which calls need the pool and which do not.
const fs = require('fs');
const { stat } = require('./jobs.cjs');
const { makeFifo } = require('./scratch.cjs');

/** How long `observe` waits for a job that should get through before it lifts the barrier anyway. */
const WATCHDOG_MS = 10_000;
/** How long a job that should wait is given to show that it does not. */
const GRACE_MS = 80;

/** Parks `count` pool threads in open(2) on a named pipe. Call the result to let them go. */
function hold(count) {
  const fifo = makeFifo();
  for (let i = 0; i < count; i++) fs.open(fifo, 'r', () => {});
  return () => fs.openSync(fifo, 'r+');
}

/**
 * Parks every running `dns.lookup`. Call the result to let them go.
 *
 * glibc reads the file named by RESOLV_HOST_CONF once, inside the first getaddrinfo, and other callers wait for it.
 */
function parkLookups() {
  const fifo = makeFifo();
  process.env.RESOLV_HOST_CONF = fifo;
  return () => {
    const fd = fs.openSync(fifo, 'r+');
    fs.unlinkSync(fifo);
    fs.closeSync(fd);
  };
}

function describeResult(error, note) {
  if (error) return ` ERROR ${error.code}`;
  return typeof note === 'string' ? ` (${note})` : '';
}

/**
 * Starts every job behind a barrier and prints which ones got through it. `release` is called a moment after the
 * jobs named in `awaited` finish.
 */
async function observe(release, jobs, awaited = []) {
  let held = true;
  const runs = {};
  for (const [label, start] of Object.entries(jobs)) {
    runs[label] = new Promise((resolve) => start((error, note) => {
      resolve(`${label}: ${held ? 'finished while held' : 'waited for release'}${describeResult(error, note)}`);
    }));
  }
  await new Promise((resolve) => {
    const watchdog = setTimeout(resolve, WATCHDOG_MS);
    Promise.all(awaited.map((label) => runs[label])).then(() => resolve(clearTimeout(watchdog)));
  });
  await new Promise((resolve) => setTimeout(resolve, GRACE_MS));
  held = false;
  release();
  for (const line of await Promise.all(Object.values(runs))) console.log(line);
}

/** Shows that the pool has exactly `size` threads: one fewer parked leaves room for a stat, all parked does not. */
async function expectSize(size) {
  const withRoom = `stat, ${size - 1} parked`;
  await observe(hold(size - 1), { [withRoom]: stat }, [withRoom]);
  await observe(hold(size), { [`stat, ${size} parked`]: stat });
}

module.exports = { expectSize, hold, observe, parkLookups };
