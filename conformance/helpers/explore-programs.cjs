// What the checks of explore share: generated programs on disk, taken a few at a time, and explore's report on one.
const { execFile } = require('child_process');
const fs = require('fs');
const path = require('path');
const { generate } = require('../checks/generators/async-programs.cjs');
const { dir } = require('./scratch.cjs');

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<string>} its standard output, whatever its exit code
 */
function outputOf(program, args) {
  return new Promise((resolve, reject) => {
    const done = (error, stdout) => (typeof error?.code === 'string' ? reject(error) : resolve(stdout));
    execFile(program, args, { maxBuffer: 1 << 28 }, done).stdin.end();
  });
}

/**
 * @param {string} minode
 * @param {string} script
 * @param {string[]} options
 * @returns {Promise<{ complete: boolean, schedules: number, incompleteBecause: string[], outputs: Set<string> }>}
 */
async function explore(minode, script, ...options) {
  const report = JSON.parse(await outputOf(minode, ['explore', '--json', '--jobs=1', ...options, script]));
  return { ...report, outputs: new Set(report.outcomes.map((outcome) => outcome.stdout)) };
}

/**
 * @param {{ seed: number, programs: number, jobs: number }} options
 * @param {(script: string, seed: number, source: string) => Promise<void>} check
 */
async function forEachProgram({ seed: firstSeed, programs, jobs }, check) {
  const seeds = Array.from({ length: programs }, (_, index) => firstSeed + index).values();
  await Promise.all(Array.from({ length: jobs }, async () => {
    for (const seed of seeds) {
      const script = path.join(dir, `seed-${seed}.cjs`);
      const source = generate(seed);
      fs.writeFileSync(script, source);
      await check(script, seed, source);
    }
  }));
}

module.exports = { outputOf, explore, forEachProgram };
