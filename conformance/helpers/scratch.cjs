// A folder of the case's own, removed at exit, and things made in it.
const fs = require('fs');
const os = require('os');
const path = require('path');

const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'case-'));
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));

let fifoCount = 0;

/** Creates a named pipe and returns its path. */
function makeFifo() {
  const name = path.join(dir, `fifo${fifoCount++}`);
  require('child_process').execFileSync('mkfifo', [name]);
  return name;
}

/** Runs `source` in a second process of the same runtime, and prints its output and how it ended. */
function run(label, source, extension = 'cjs') {
  const file = path.join(dir, `child.${extension}`);
  fs.writeFileSync(file, source);
  const { stdout, status, signal } = require('child_process').spawnSync(process.execPath, [file], { encoding: 'utf8' });
  console.log(`${label}: [${stdout.trim().split('\n').join(', ')}] ${signal ?? status}`);
}

module.exports = { dir, makeFifo, run };
