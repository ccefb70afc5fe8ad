// Makes the calls of one area for compare.cjs. It reads a task as JSON, and writes lines of JSON to descriptor 3.
//
// - `{ area, list: true }` asks for the names of the area's functions.
// - `{ area, seed, rounds, wanted, done }` asks it to choose calls of the wanted functions and of what they return.
// - `{ area, seed, calls }` asks for the calls that another runtime chose.
const { readFileSync, writeSync } = require('fs');
const { ignore, openStage, survive } = require('./stage.cjs');
const { isObject } = require('./targets.cjs');
const { Trial } = require('./trial.cjs');
const { DESTINATION, OPTION_NAMES, Scene, pick, seededRandom } = require('./values.cjs');

const JOURNAL = 3;
const PATIENCE_MS = 15;
const LONGEST = 60;
/** What a function makes of these is an accident of how it is written. */
const HOSTILE = /^(meddling|detached|fake|lying|revoked|unconvertible|cyclic|hugeLength)/;

const task = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const { reallyExit } = process;
const { stringify } = JSON;
const report = (line) => writeSync(JOURNAL, `${stringify(line)}\n`);

/** Its values do no harm, and do not depend on the order in which a runtime reads them. */
class CalmScene extends Scene {
  constructor(trial, plan) {
    super(seededRandom(`${task.seed} ${plan.makers.map((maker) => maker.name)}`), trial.nested);
    this.trial = trial;
    this.option = plan.option;
  }

  meddle(result) {
    return result;
  }

  /** Has the plan's one option. Without one, it notes the options that the function looks for. */
  options(fixed = {}) {
    const { option } = this;
    this.option = undefined;
    if (option) return { [option.key]: option.maker.make(this), ...fixed };
    const get = (target, key) => {
      if (typeof key === 'string' && !(key in target)) this.trial.sought.add(key);
      return target[key];
    };
    return new Proxy({ ...fixed }, { get });
  }
}

class CalmTrial extends Trial {
  sought = new Set();

  fits(maker, position) {
    return !HOSTILE.test(maker.name) && super.fits(maker, position);
  }

  scene(plan) {
    return new CalmScene(this, plan);
  }

  changed(plan) {
    const takesOptions = this.aim || plan.makers.some((maker) => maker.name === 'options');
    if (!takesOptions || this.random() < 0.4) return { ...super.changed(plan), wrongThis: false };
    const sought = [...this.sought].filter((key) => !DESTINATION.has(key) && key !== 'then');
    const key = pick(sought.length > 0 ? sought : OPTION_NAMES, this.random);
    return { ...plan, option: { key, maker: pick(this.nested, this.random) } };
  }
}

function describeValue(value, isInner = false) {
  if (typeof value === 'string') return stringify(value.slice(0, LONGEST));
  if (!isObject(value)) return String(value);
  if (typeof value === 'function') return 'a function';
  if (value instanceof Uint8Array) return `bytes ${Buffer.from(value.subarray(0, LONGEST / 2)).toString('hex')}`;
  if (Array.isArray(value) && !isInner) return `[${value.slice(0, 4).map((item) => describeValue(item, true))}]`;
  return 'an object';
}

/** `verb` is 'throws' or 'rejects with'. */
function describeError(verb, error) {
  const code = typeof error?.code === 'string' ? ` ${error.code}` : '';
  return `${verb} ${error instanceof Error ? `${error.name}${code}` : 'a value'}`;
}

/** Gives nothing for a promise that takes its time. */
async function describeOutcome(outcome) {
  if ('error' in outcome) return describeError('throws', outcome.error);
  if (!(outcome.result instanceof Promise)) return `returns ${describeValue(outcome.result)}`;
  const late = Promise.withResolvers();
  const timer = setTimeout(late.resolve, PATIENCE_MS);
  const settled = outcome.result.then(
    (value) => `resolves to ${describeValue(value)}`,
    (error) => describeError('rejects with', error),
  );
  return Promise.race([settled, late.promise]).finally(() => clearTimeout(timer));
}

async function answer(trial, plan, call) {
  report({ call });
  survive();
  await new Promise(setImmediate);
  const specimen = await Promise.try(trial.target.specimen ?? ignore).catch(ignore);
  if (trial.target.specimen && specimen === undefined) return report({ answer: null });
  report({ answer: (await describeOutcome(trial.attempt(plan, specimen)).catch(ignore)) ?? null });
}

async function choose(stage) {
  const unwanted = stage.targets.list.map(({ name }) => name).filter((name) => !task.wanted.includes(name));
  const passed = new Set([...unwanted, ...task.done]);
  const withOptions = (maker) => (maker.name === 'object' ? stage.maker('options') : maker);
  const examples = stage.examples.map((makers) => makers.map(withOptions));
  for (const [, target] of stage.walk(0)) {
    const { name } = target;
    if (
      passed.has(name) ||
      name.includes('inspect.custom') ||
      unwanted.some((owner) => name.startsWith(`${owner}.prototype.`))
    )
      continue;
    const trial = new CalmTrial(stage, target, task.seed);
    const made = new Set();
    for (const plan of trial.plans(task.rounds, examples)) {
      const option = plan.option && [plan.option.key, plan.option.maker.name];
      const call = { name, form: plan.form, args: plan.makers.map((maker) => maker.name), option };
      if (!made.has(stringify(call)) && made.add(stringify(call))) await answer(trial, plan, call);
    }
    await stage.renewSpecimens();
  }
}

async function repeat(stage) {
  for (const [name, calls] of Map.groupBy(task.calls, (call) => call.name)) {
    if (name.includes('.prototype.') && !stage.area.isClosed) stage.targets.addRemainingClasses();
    const target = stage.targets.list.find((each) => each.name === name);
    if (!target) continue;
    const trial = new CalmTrial(stage, target, task.seed);
    for (const call of calls) {
      const option = call.option && { key: call.option[0], maker: stage.maker(call.option[1]) };
      await answer(trial, { form: call.form, makers: call.args.map(stage.maker), option }, call);
    }
    await stage.renewSpecimens();
  }
}

async function main() {
  const stage = await openStage(task.area);
  if (task.list) stage.targets.list.forEach(({ name }) => report({ call: { name } }));
  else await (task.calls ? repeat(stage) : choose(stage));
  report({ isDone: true });
}

main().then(
  () => reallyExit(0),
  (error) => {
    report({ failure: error.stack });
    reallyExit(1);
  },
);
