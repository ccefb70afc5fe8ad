// Makes the same seeded calls on Node and on minode, and fails on a difference in their answers that known.txt lacks.
//   node conformance/checks/bad-arguments/compare.cjs [--minode PATH] [--seed 1] [--only REGEX] [--record yes]
// Node chooses the calls, and then makes them a second time: an answer that changes, such as the time, is not compared.
const fs = require('fs');
const os = require('os');
const path = require('path');
const { insistOnConfinement, spawnConfined } = require('../../helpers/confined.cjs');
const { holdAgainstKnown } = require('../../helpers/known.cjs');
const { readOptions } = require('../../helpers/measure.cjs');
const { dir } = require('../../helpers/scratch.cjs');
const { together } = require('../../helpers/together.cjs');
const { AREAS } = require('./areas.cjs');
const { runLimited } = require('./process.cjs');

const options = readOptions({
  seed: 1,
  rounds: 24,
  only: '',
  record: '',
  patience: 10,
  jobs: os.availableParallelism(),
});
const isChosen = (area) => new RegExp(options.only).test(area);

/** For each function that differs, its first call with each pair of answers. */
const differences = new Map();
let compared = 0;

/** Gives each call with its answer. A call that ended the process has none. */
async function ask(runtime, task) {
  const file = path.join(dir, `${task.area}.json`);
  fs.writeFileSync(file, JSON.stringify({ seed: options.seed, rounds: options.rounds, ...task }));
  const { lines, stderr } = await runLimited(spawnConfined, runtime, ['answerer.cjs', file], options.patience);
  const made = [];
  for (const line of lines.filter((each) => each.endsWith('}')).map((each) => JSON.parse(each))) {
    if (line.failure) throw new Error(`${task.area} on ${runtime}: ${line.failure}`);
    if (line.call) made.push(line);
    if ('answer' in line) made.at(-1).answer = line.answer;
    if (line.isDone) return { made, isDone: true };
  }
  if (made.length === 0) throw new Error(`${task.area} on ${runtime} ended before its first call: ${stderr}`);
  return { made, isDone: false };
}

/** After a process has ended early, another goes on with the next function. `taskWithout` is told which are done. */
async function askUntilDone(runtime, taskWithout) {
  const all = [];
  for (;;) {
    const { made, isDone } = await ask(runtime, taskWithout(new Set(all.map(({ call }) => call.name))));
    all.push(...made);
    if (isDone) return all;
  }
}

async function answersTo(calls, runtime, area) {
  const made = await askUntilDone(runtime, (done) => ({ area, calls: calls.filter(({ name }) => !done.has(name)) }));
  return new Map(made.map(({ call, answer = 'ends the process' }) => [JSON.stringify(call), answer]));
}

/** Where Node fails by accident, with a bare `TypeError`, any refusal will do. */
const agree = (theirs, ours) =>
  theirs === ours || (/^(throws|rejects with) TypeError$/.test(theirs) && /^(throws|rejects)/.test(ours));

function describe({ name, form, args, option }) {
  return `${form === 'new' ? 'new ' : ''}${name}(${args.join(', ')})${option ? ` with ${option.join(': ')}` : ''}`;
}

async function compare(area) {
  const wanted = (await ask(options.minode, { area, list: true })).made.map(({ call }) => call.name);
  const chosen = await askUntilDone(options.node, (done) => ({ area, wanted, done: [...done] }));
  const calls = chosen.filter(({ answer }) => answer !== undefined).map(({ call }) => call);
  const again = await answersTo(calls, options.node, area);
  const ours = await answersTo(calls, options.minode, area);
  for (const { call, answer } of chosen) {
    const key = JSON.stringify(call);
    if (!answer || again.get(key) !== answer || !ours.get(key)) continue;
    compared++;
    if (agree(answer, ours.get(key))) continue;
    const line = `${area}: ${call.name}`;
    const examples = differences.get(line) ?? differences.set(line, new Map()).get(line);
    const pair = [answer, ours.get(key)].map((text) => text.replace(/^(returns|resolves).*/s, '$1')).join();
    if (!examples.has(pair)) examples.set(pair, `\n  ${describe(call)}: Node ${answer}; minode ${ours.get(key)}`);
  }
}

async function main() {
  insistOnConfinement();
  await together(Object.keys(AREAS).filter(isChosen), options.jobs, compare);
  console.log(`${compared} calls compared`);
  const found = new Map(Array.from(differences, ([line, examples]) => [line, [...examples.values()].join('')]));
  const isInScope = (line) => isChosen(line.split(':')[0]);
  holdAgainstKnown(path.join(__dirname, 'known.txt'), found, { record: Boolean(options.record), isInScope });
}

main();
