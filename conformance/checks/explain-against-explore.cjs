// Holds explain's `order` marks against a whole search by explore, over random programs.
//   node conformance/checks/explain-against-explore.cjs [--minode PATH] [--programs 300] [--seed 0] [--time 5s]
//     [--race-time 3s] [--jobs CORES]
//
// Each program is explained once, in real time. The marks are then judged by what explore's runs print, which shares no
// code with how explain tells steps apart: every callback of a program prints its own number.
const fs = require('fs');
const os = require('os');
const { explore, forEachProgram, outputOf } = require('../helpers/explore-programs.cjs');
const { readOptions } = require('../helpers/measure.cjs');

const options = readOptions({ programs: 300, seed: 0, time: '5s', 'race-time': '3s', jobs: os.availableParallelism() });
const MOST_UNKNOWN = 1 / 20;

const steps = { guaranteed: 0, race: 0, unknown: 0 };
/** Marks that the outputs bear out, that they contradict, and of which they say nothing. */
const marks = { confirmed: 0, falseGuaranteed: 0, falseRace: 0, silent: 0, beyondSearch: 0 };

/** @typedef {{ order: 'guaranteed' | 'race' | 'unknown', printed: string, couldRun?: { step: number | null }[] }} Step */

/**
 * The callbacks' numbers in an output. Its other lines are what they have read.
 * @type {(text: string) => string[]}
 */
const numbersOf = (text) => text.split('\n').filter((line) => /^\d+$/.test(line));

/**
 * The first number that follows `before` in each output that begins so.
 * @type {(outputs: string[][], before: string[]) => Set<string | undefined>}
 */
function successors(outputs, before) {
  const alike = outputs.filter((lines) => before.every((line, index) => lines[index] === line));
  return new Set(alike.map((lines) => lines[before.length]));
}

/**
 * Some steps print nothing, so the marks of all those that lead up to a number are judged together.
 * @param {Step[]} run
 * @param {string[][]} outputs
 * @param {boolean} isComplete
 * @returns {string[]} the faults
 */
function judge(run, outputs, isComplete) {
  const faults = [];
  const before = [];
  /** @type {Step[]} */
  let leading = [];
  for (const [index, step] of run.entries()) {
    const printed = numbersOf(step.printed);
    leading.push(step);
    if (printed.length === 0) continue;
    const next = successors(outputs, before);
    const hasOther = [...next].some((line) => line !== printed[0]);
    const isRace = leading.some(({ order }) => order === 'race');
    // If two steps change places and one of them prints nothing, the outputs need not differ.
    const isSeen = step.couldRun?.some((other) => other.step !== null && numbersOf(run[other.step].printed).length > 0);
    let verdict = /** @type {keyof typeof marks | undefined} */ ('confirmed');
    if (!isRace && leading.some(({ order }) => order === 'unknown')) verdict = undefined;
    else if (!next.has(printed[0])) verdict = 'beyondSearch';
    else if (hasOther) verdict = isRace ? 'confirmed' : 'falseGuaranteed';
    else if (!isComplete) verdict = 'beyondSearch';
    else if (isRace) verdict = isSeen && leading.length === 1 ? 'falseRace' : 'silent';
    if (verdict) marks[verdict] += leading.length;
    if (verdict?.startsWith('false')) faults.push(`step ${index + 1}: ${verdict}; explore has ${[...next].join(', ')} there`);
    before.push(...printed);
    leading = [];
  }
  return faults;
}

/** @type {(script: string, seed: number, source: string) => Promise<void>} */
async function check(script, seed, source) {
  // Half of the programs would print only at their end.
  fs.writeFileSync(script, source.replace(/const seen = .*\n.*\n.*\n/, 'const note = (id) => console.log(id);\n'));
  const report = await explore(options.minode, script, `--time=${options.time}`);
  const explained = await outputOf(options.minode, ['explain', '--json', `--race-time=${options['race-time']}`, script]);
  /** @type {{ steps: Step[], undecidedBecause: string | null }} */
  const { steps: run, undecidedBecause } = JSON.parse(explained);
  for (const { order } of run) steps[order]++;
  if (undecidedBecause) console.log(`Seed ${seed}: undecided, since ${undecidedBecause}`);
  const faults = judge(run, [...report.outputs].map(numbersOf), report.complete);
  if (faults.length > 0) console.log(`Seed ${seed}: ${faults.join('\n')}\n${fs.readFileSync(script, 'utf8')}`);
}

forEachProgram(options, check).then(() => {
  const unknown = steps.unknown / (steps.guaranteed + steps.race + steps.unknown);
  console.log({ steps, marks });
  console.log(`${(100 * unknown).toFixed(1)}% of the steps are unknown.`);
  if (marks.falseGuaranteed + marks.falseRace > 0 || !(unknown < MOST_UNKNOWN)) process.exitCode = 1;
});
