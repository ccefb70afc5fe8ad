// Runs one of this folder's scripts in a scratch folder, with 1 GB of memory.
const { once } = require('events');
const fs = require('fs');
const path = require('path');
const { dir } = require('../../helpers/scratch.cjs');

const LIMITED = 'ulimit -d 1048576; ulimit -f 131072; ulimit -c 0; exec "$@"';
const TAIL = 2000;

/**
 * Runs it to its end, or until it has written nothing to descriptor 3 for `patience` seconds.
 * @param {typeof import('child_process').spawn} spawn
 * @param {string} runtime
 * @param {[script: string, ...args: unknown[]]} command
 * @param {number} patience
 */
async function runLimited(spawn, runtime, [script, ...args], patience) {
  const cwd = fs.mkdtempSync(path.join(dir, 'area-'));
  const child = spawn('sh', ['-c', LIMITED, 'sh', path.resolve(runtime), path.join(__dirname, script), ...args], {
    cwd,
    env: { ...process.env, HOME: cwd, TMPDIR: cwd },
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const watchdog = setTimeout(() => child.kill('SIGKILL'), patience * 1000);
  const journal = [];
  let stderr = '';
  child.stdin.end();
  child.stdout.resume();
  child.stderr.on('data', (text) => (stderr = (stderr + text).slice(-TAIL)));
  child.stdio[3].on('data', (bytes) => {
    journal.push(bytes);
    watchdog.refresh();
  });
  const [code, signal] = await once(child, 'close');
  clearTimeout(watchdog);
  const ending = child.killed ? 'hang' : (signal ?? code);
  return { ending, stderr, lines: Buffer.concat(journal).toString().trimEnd().split('\n') };
}

module.exports = { runLimited };
