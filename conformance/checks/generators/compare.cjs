'use strict';
// Runs seeded random programs on two runtimes, and lists the seeds on which they differ. The second runtime is
// given each program with changes that must not matter: other names, aliases, comments, less white space.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { generateProgram } = require('./program.cjs');
const { vary } = require('./variants.cjs');

const USAGE = `usage: compare.cjs REFERENCE RUNTIME [--count 5000] [--seed 0]
       compare.cjs --print SEED     writes that program, with its changes, as a script`;
const BATCH = 100;
const CONTEXT = 60;
const MOST_DIFFERENCES = 20;

const varied = (seed) => vary(generateProgram(seed), seed);

function script(seeds, write) {
  const programs = seeds.map((seed) => `[${seed}, ${write(seed)}]`);
  return `require(${JSON.stringify(require.resolve('./harness.cjs'))}).runPrograms([\n${programs.join(',\n')}]);\n`;
}

function run(runtime, file) {
  const result = spawnSync(runtime, [file], { encoding: 'utf8', timeout: 60_000, maxBuffer: 1 << 28 });
  if (result.error?.code === 'ENOENT') throw new Error(`cannot run ${runtime}`);
  const failure = `${runtime} ended with ${result.signal ?? result.status}: ${result.stderr.slice(-300)}`;
  return { lines: result.stdout.split('\n'), failure: result.status === 0 ? null : failure };
}

function describe(seed, expected, actual) {
  let at = 0;
  while (expected[at] === actual[at]) at++;
  const excerpt = (line) => line.slice(Math.max(0, at - CONTEXT), at + CONTEXT);
  return `seed ${seed}\n  expected ${excerpt(expected)}\n  actual   ${excerpt(actual)}`;
}

/** A batch that crashes is halved until the program that does it stands alone. */
function compare(runtimes, seeds, file) {
  const [expected, actual] = [generateProgram, varied].map((write, index) => {
    fs.writeFileSync(file, script(seeds, write));
    return run(runtimes[index], file);
  });
  if (!expected.failure && !actual.failure) {
    const differs = (_, index) => expected.lines[index] !== actual.lines[index];
    const report = (seed) => describe(seed, expected.lines[seed - seeds[0]], actual.lines[seed - seeds[0]] ?? '');
    return seeds.filter(differs).map(report);
  }
  if (seeds.length === 1) return [`seed ${seeds[0]}: ${expected.failure ?? actual.failure}`];
  const half = seeds.length >> 1;
  return [seeds.slice(0, half), seeds.slice(half)].flatMap((part) => compare(runtimes, part, file));
}

function compareAll(runtimes, first, count) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'minode-programs-'));
  let [done, differences] = [0, 0];
  try {
    for (; done < count && differences < MOST_DIFFERENCES; done += BATCH) {
      const seeds = Array.from({ length: Math.min(BATCH, count - done) }, (_, index) => first + done + index);
      for (const difference of compare(runtimes, seeds, path.join(folder, 'batch.cjs'))) {
        console.log(difference);
        differences++;
      }
    }
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
  console.log(`${Math.min(done, count)} programs, ${differences} differ`);
  return differences;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '5000' },
    seed: { type: 'string', default: '0' },
    print: { type: 'string' },
  },
});
const [first, count] = [Number(values.print ?? values.seed), Number(values.count)];
if (!Number.isSafeInteger(first) || !Number.isSafeInteger(count) || (!values.print && positionals.length !== 2)) {
  console.error(USAGE);
  process.exitCode = 2;
} else if (values.print) {
  process.stdout.write(script([first], varied));
} else {
  process.exitCode = compareAll(positionals, first, count) === 0 ? 0 : 1;
}
