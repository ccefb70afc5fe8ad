// Explores random programs, and checks that what real Node prints is in each COMPLETE set. Run it on an idle machine.
//   node conformance/checks/explore-against-node.cjs [--minode PATH] [--node PATH] [--programs 300] [--runs 30]
//     [--seed 0] [--time 1s] [--jobs CORES]
const os = require('os');
const { explore, forEachProgram, outputOf } = require('../helpers/explore-programs.cjs');
const { readOptions, median } = require('../helpers/measure.cjs');

const options = readOptions({ programs: 300, runs: 30, seed: 0, time: '1s', jobs: os.availableParallelism() });
const { minode, node, runs, time } = options;
/** Covers the stalls of a machine whose cores are all busy. */
const WIDER_SLACK = ['--slack=10', '--time=20s'];

const schedules = [];
const programs = { complete: 0, sampled: 0, cutOff: 0 };
/** Node's runs of the programs whose search is complete. */
const nodeRuns = { inside: 0, insideWiderSlack: 0, undecided: 0, outside: 0 };
/** Node's runs of the others, of which explore claims nothing. */
const otherRuns = { inside: 0, outside: 0 };

/** @type {(script: string, seed: number, source: string) => Promise<void>} */
async function check(script, seed, source) {
  const report = await explore(minode, script, `--time=${time}`);
  const outputs = [];
  while (outputs.length < runs) outputs.push(await outputOf(node, [script]));
  const strays = outputs.filter((output) => !report.outputs.has(output));
  if (!report.complete) {
    programs[report.incompleteBecause.every((reason) => reason.includes('Math.random')) ? 'sampled' : 'cutOff']++;
    otherRuns.inside += runs - strays.length;
    otherRuns.outside += strays.length;
    return;
  }
  programs.complete++;
  schedules.push(report.schedules);
  const wider = strays.length > 0 ? await explore(minode, script, ...WIDER_SLACK) : report;
  const missing = strays.filter((output) => !wider.outputs.has(output));
  nodeRuns.inside += runs - strays.length;
  nodeRuns.insideWiderSlack += strays.length - missing.length;
  nodeRuns[wider.complete ? 'outside' : 'undecided'] += missing.length;
  if (missing.length > 0) console.log(`Seed ${seed}: Node printed ${JSON.stringify(missing[0])} for\n${source}`);
}

forEachProgram(options, check).then(() => {
  console.log({ programs, nodeRuns, otherRuns });
  console.log(`Schedules of a complete search: median ${median(schedules)}, most ${Math.max(...schedules)}.`);
  if (nodeRuns.outside + nodeRuns.undecided > 0 || programs.complete === 0) process.exitCode = 1;
});
