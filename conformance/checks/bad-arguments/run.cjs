// Calls every function of every built-in module and global with bad arguments, and fails on a panic, abort or hang.
//   minode conformance/checks/bad-arguments/run.cjs [--minode PATH] [--seed 1] [--seeds 1] [--rounds 16] [--only REGEX]
// Each area runs in a process of its own, in a scratch folder, with 1 GB of memory. `rounds` is the calls a function.
const { spawn } = require('child_process');
const os = require('os');
const { readOptions } = require('../../helpers/measure.cjs');
const { together } = require('../../helpers/together.cjs');
const { AREAS } = require('./areas.cjs');
const { runLimited } = require('./process.cjs');

const options = readOptions({ minode: process.execPath, seed: 1, seeds: 1, rounds: 16, only: '', patience: 30 });
/** The exit codes for an exception that nothing may catch, such as one from an async hook. Node has them too. */
const ORDINARY_EXITS = [0, 1, 7];

const totals = { functions: 0, calls: 0, faults: 0 };

/** After a process has ended early, another goes on with the next function. */
async function exercise(area, seed) {
  for (let first = 0; ;) {
    const command = ['caller.cjs', area, seed, options.rounds, first];
    const { ending, stderr, lines } = await runLimited(spawn, options.minode, command, options.patience);
    const lastCalls = lines.slice(-3);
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
  const runs = seeds.flatMap((seed) => areas.map((area) => [area, seed]));
  await together(runs, os.availableParallelism(), ([area, seed]) => exercise(area, seed));
  console.log(`${totals.calls} calls of ${totals.functions} functions, ${totals.faults} faults`);
  if (totals.faults > 0 || totals.calls === 0) process.exitCode = 1;
}

main();
