// Makes the calls of one area for run.cjs, and names each on descriptor 3 first.
const { writeSync } = require('fs');
const { setImmediate: turn } = require('timers/promises');
const { ignore, openStage, survive } = require('./stage.cjs');
const { Trial } = require('./trial.cjs');

const JOURNAL = 3;
const CALLS_PER_SPECIMEN = 4;

const [areaName, seed, rounds, first] = process.argv.slice(2);
const { reallyExit } = process;
let calls = 0;

const describe = (name, { form, wrongThis, makers }) =>
  `${form} ${name}(${makers.map((maker) => maker.name).join(', ')})${wrongThis ? ` on ${wrongThis.name}` : ''}`;

async function exercise(index, trial) {
  const { name } = trial.target;
  let specimen;
  let round = 0;
  for (const plan of trial.plans(rounds)) {
    if (round++ % CALLS_PER_SPECIMEN === 0) {
      writeSync(JOURNAL, `${index} ${calls} callbacks, and a new object for ${name}\n`);
      survive();
      await turn();
      specimen = await Promise.try(trial.target.specimen ?? ignore).catch(ignore);
    }
    writeSync(JOURNAL, `${index} ${++calls} ${describe(name, plan)}\n`);
    trial.attempt(plan, specimen);
  }
}

async function main() {
  const stage = await openStage(areaName);
  for (const [index, target] of stage.walk(Number(first))) {
    await exercise(index, new Trial(stage, target, seed));
    await stage.renewSpecimens();
  }
  writeSync(JOURNAL, `${stage.targets.list.length} ${calls} end\n`);
  reallyExit(0);
}

main().catch((error) => {
  writeSync(JOURNAL, `The script itself failed: ${error.stack}\n`);
  reallyExit(1);
});
