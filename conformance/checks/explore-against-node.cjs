// Explores random programs, and checks that what real Node prints is among the outputs found. Run it on an idle machine.
//   node conformance/checks/explore-against-node.cjs [--minode PATH] [--node PATH] [--programs 200] [--runs 30] [--seed 0]
const fs = require('fs');
const path = require('path');
const { generate } = require('./generators/async-programs.cjs');
const { readOptions, run, median } = require('../helpers/measure.cjs');
const { dir } = require('../helpers/scratch.cjs');

const { minode, node, programs, runs, seed: firstSeed } = readOptions({ programs: 200, runs: 30, seed: 0 });
const WIDER_SLACK = '10';
const schedules = [];
const totals = { inside: 0, insideWiderSlack: 0, outside: 0, incomplete: 0 };

/** @type {(script: string, ...options: string[]) => Set<string>} */
function explore(script, ...options) {
  const report = JSON.parse(run(minode, ['explore', '--json', ...options, script]).stdout);
  if (!report.complete) {
    totals.incomplete++;
    console.log(`${path.basename(script)} is incomplete: ${report.incompleteBecause}`);
  }
  schedules.push(report.schedules);
  return new Set(report.outcomes.map((outcome) => outcome.stdout));
}

for (let seed = firstSeed; seed < firstSeed + programs; seed++) {
  const script = path.join(dir, `seed-${seed}.cjs`);
  fs.writeFileSync(script, generate(seed));
  const explored = explore(script);
  const strays = Array.from({ length: runs }, () => run(node, [script]).stdout).filter((output) => !explored.has(output));
  const wider = strays.length > 0 ? explore(script, '--slack', WIDER_SLACK) : explored;
  const outside = strays.filter((output) => !wider.has(output));
  totals.inside += runs - strays.length;
  totals.insideWiderSlack += strays.length - outside.length;
  totals.outside += outside.length;
  if (outside.length > 0) console.log(`Seed ${seed}: Node printed ${JSON.stringify(outside[0])} for\n${generate(seed)}`);
}

const share = (100 * totals.inside) / (programs * runs || 1);
console.log(totals);
console.log(`${share.toFixed(2)}% of Node's runs are in the explored set.`);
console.log(`Schedules a program: median ${median(schedules)}, most ${Math.max(...schedules)}.`);
if (share < 99 || totals.outside > 0 || totals.incomplete > 0) process.exitCode = 1;
