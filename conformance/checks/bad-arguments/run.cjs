// Calls every function of every built-in module and global with bad arguments, and fails on a panic, abort or hang.
//   minode conformance/checks/bad-arguments/run.cjs [--minode PATH] [--seed 1] [--seeds 1] [--rounds 16] [--only REGEX]
// Each area runs in a process of its own, in a scratch folder, with 1 GB of memory. `rounds` is the calls a function.
const { spawn } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { readOptions } = require('../../helpers/measure.cjs');
const { dir } = require('../../helpers/scratch.cjs');
const { AREAS } = require('./areas.cjs');

const options = readOptions({ minode: process.execPath, seed: 1, seeds: 1, rounds: 16, only: '', patience: 30 });
const LIMITED = 'ulimit -d 1048576; ulimit -f 131072; ulimit -c 0; exec "$@"';
/** The exit codes for an exception that nothing may catch, such as one from an async hook. Node has them too. */
const ORDINARY_EXITS = [0, 1, 7];
const TAIL = 2000;

const totals = { functions: 0, calls: 0, faults: 0 };

/** Runs one process to its end, or until it has been silent for too long. It names each call on descriptor 3. */
async function attempt(area, seed, first) {
  const cwd = fs.mkdtempSync(path.join(dir, 'area-'));
  const script = [path.join(__dirname, 'caller.cjs'), area, seed, options.rounds, first];
  const child = spawn('sh', ['-c', LIMITED, 'sh', path.resolve(options.minode), ...script], {
    cwd,
    env: { ...process.env, TMPDIR: cwd },
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const watchdog = setTimeout(() => child.kill('SIGKILL'), options.patience * 1000);
  let [journal, stderr] = ['', ''];
  child.stdin.end();
  child.stdout.resume();
  child.stderr.on('data', (text) => (stderr = (stderr + text).slice(-TAIL)));
  child.stdio[3].on('data', (text) => {
    journal = (journal + text).slice(-TAIL);
    watchdog.refresh();
  });
  const [code, signal] = await once(child, 'close');
  clearTimeout(watchdog);
  const ending = child.killed ? 'hang' : (signal ?? code);
  return { ending, stderr, lastCalls: journal.trimEnd().split('\n').slice(-3) };
}

/** After a process has ended early, another goes on with the next function. */
async function exercise(area, seed) {
  for (let first = 0; ;) {
    const { ending, stderr, lastCalls } = await attempt(area, seed, first);
    const [, index, calls, call] = /^(\d+) (\d+) (.*)/.exec(lastCalls.at(-1)) ?? [];
    totals.calls += Number(calls ?? 0);
    if (!call || !ORDINARY_EXITS.includes(ending) || stderr.includes('internal error')) {
      totals.faults++;
      console.log(`${area}, seed ${seed}: ${ending} after\n  ${lastCalls.join('\n  ')}\n${stderr.slice(-400)}`);
    }
    if (!call || call === 'end') return void (totals.functions += Number(index ?? 0));
    first = Number(index) + 1;
  }
}

async function main() {
  const areas = Object.keys(AREAS).filter((area) => new RegExp(options.only).test(area));
  const seeds = Array.from({ length: options.seeds }, (_, index) => options.seed + index);
  const waiting = seeds.flatMap((seed) => areas.map((area) => [area, seed])).values();
  const work = async () => {
    for (const [area, seed] of waiting) await exercise(area, seed);
  };
  await Promise.all(Array.from({ length: os.availableParallelism() }, work));
  console.log(`${totals.calls} calls of ${totals.functions} functions, ${totals.faults} faults`);
  if (totals.faults > 0 || totals.calls === 0) process.exitCode = 1;
}

main();
