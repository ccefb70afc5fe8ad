// Explores random programs with and without the reductions, and checks that the outputs are the same.
//   node conformance/checks/explore-reductions.cjs [--minode PATH] [--programs 300] [--seed 0] [--time 2s] [--jobs CORES]
const os = require('os');
const { explore, forEachProgram } = require('../helpers/explore-programs.cjs');
const { readOptions } = require('../helpers/measure.cjs');

const options = readOptions({ programs: 300, seed: 0, time: '2s', jobs: os.availableParallelism() });
/** A program is `covered` if the unreduced search was cut off, and had found nothing more by then. */
const programs = { equal: 0, covered: 0, notComplete: 0, different: 0 };
const schedules = { reduced: 0, unreduced: 0 };

/** @type {(script: string, seed: number, source: string) => Promise<void>} */
async function check(script, seed, source) {
  const reduced = await explore(options.minode, script, `--time=${options.time}`);
  if (!reduced.complete) {
    programs.notComplete++;
    return;
  }
  const unreduced = await explore(options.minode, script, `--time=${options.time}`, '--unreduced');
  const lost = [...unreduced.outputs].filter((output) => !reduced.outputs.has(output));
  if (lost.length > 0 || (unreduced.complete && unreduced.outputs.size !== reduced.outputs.size)) {
    programs.different++;
    console.log(`Seed ${seed}: ${reduced.outputs.size} outputs against ${unreduced.outputs.size}`, lost, `for\n${source}`);
  } else if (unreduced.complete) {
    programs.equal++;
    schedules.reduced += reduced.schedules;
    schedules.unreduced += unreduced.schedules;
  } else {
    programs.covered++;
  }
}

forEachProgram(options, check).then(() => {
  console.log({ programs, schedules });
  if (programs.different > 0 || programs.equal === 0) process.exitCode = 1;
});
