// Makes the calls of one area, for run.cjs. An argument list that gets a new answer is kept and changed a little at a
// time, which takes the calls past a function's first checks.
const { writeSync } = require('fs');
const { setImmediate: turn } = require('timers/promises');
const { dir } = require('../helpers/scratch.cjs');
const { AREAS } = require('./areas.cjs');
const { Targets, isObject } = require('./targets.cjs');
const { MAKERS, Scene, constant, seededRandom } = require('./values.cjs');

const JOURNAL = 3;
const MOST_ARGUMENTS = 6;
const CALLS_PER_SPECIMEN = 4;
const CLOSERS = ['close', 'closeSync', 'destroy', 'end', 'clear', 'cancel', 'terminate', 'disable', 'digest', 'return'];
const CALLBACK = MAKERS.find(({ name }) => name === 'callback');

const [areaName, seed, rounds, first] = process.argv.slice(2);
const area = AREAS[areaName];
const targets = new Targets(areaName, area.skip);
const { reallyExit } = process;
const ignore = () => {};
let calls = 0;

function close(object) {
  for (const name of CLOSERS) {
    try {
      object[name]?.()?.catch?.(ignore);
    } catch {
      // It may be closed already.
    }
  }
}

/** Errors that surface later are answers too. Calls on `process` can remove the listeners. */
function survive() {
  for (const event of ['uncaughtException', 'unhandledRejection']) process.off(event, ignore).on(event, ignore);
}

/** The calls of one function. A plan is `{ form, makers }`, where the form is a plain call, `new` or a wrong `this`. */
class Trial {
  #plans = [{ form: 'call', makers: [] }, { form: 'new', makers: [] }];
  #answers = new Set();

  constructor(target, makers, aimed) {
    this.target = target;
    this.random = seededRandom(`${seed} ${target.name}`);
    this.makers = makers;
    this.aim = aimed.find(([pattern]) => pattern.test(target.name))?.[1];
    if (!/(^|\.)[A-Z]\w*$/.test(target.name)) this.#plans.pop();
  }

  scene() {
    return new Scene(this.random, this.makers.filter(({ name }) => !area.unfit?.(this.target.name, -1, name)));
  }

  nextPlan(scene) {
    const { form, makers } = this.random() < 0.5 ? this.#plans.at(-1) : scene.pick(this.#plans);
    const position = Math.min(Math.floor(this.random() * (makers.length + 1.5)), makers.length, MOST_ARGUMENTS - 1);
    const maker = this.random() < 0.1 ? CALLBACK : scene.pick(this.makers);
    if (area.unfit?.(this.target.name, position, maker.name)) return this.nextPlan(scene);
    const wrongThis = this.random() < 0.1 && !this.aim ? scene.pick(scene.makers) : undefined;
    return { form, wrongThis, makers: makers.toSpliced(position, 1, maker) };
  }

  perform({ form, wrongThis, makers }, scene, specimen) {
    const { call, owner } = this.target;
    const made = makers.map(({ make }) => make(scene));
    const args = this.aim?.(scene, made) ?? made;
    const receiver = wrongThis ? wrongThis.make(scene) : (specimen ?? owner);
    const invoke = () => (form === 'new' ? Reflect.construct(call, args) : Reflect.apply(call, receiver, args));
    scene.disturbances.push(ignore, invoke, () => close(specimen));
    return invoke();
  }

  /** Makes one call, and learns from its answer. */
  attempt(plan, scene, specimen) {
    let answer = `${plan.form} ${plan.makers.length}`;
    try {
      const result = this.perform(plan, scene, specimen);
      if (isObject(result) && !area.isClosed && !plan.wrongThis) this.adopt(result, plan);
    } catch (error) {
      answer = typeof error?.message === 'string' ? error.message.slice(0, 24) : '';
    }
    if (!plan.wrongThis && !this.#answers.has(answer)) this.#plans.push(plan);
    this.#answers.add(answer);
  }

  adopt(result, plan) {
    const again = async () => this.perform(plan, this.scene(), await this.target.specimen?.());
    targets.addSpecimen(`${this.target.name}()`, result, again);
  }
}

const describe = (name, { form, wrongThis, makers }) =>
  `${form} ${name}(${makers.map((maker) => maker.name).join(', ')})${wrongThis ? ` on ${wrongThis.name}` : ''}`;

async function exercise(index, trial, renewSpecimens) {
  const { name, isGetter } = trial.target;
  let specimen;
  for (let round = 0; round < (isGetter ? CALLS_PER_SPECIMEN : rounds); round++) {
    if (round % CALLS_PER_SPECIMEN === 0) {
      writeSync(JOURNAL, `${index} ${calls} callbacks, and a new object for ${name}\n`);
      survive();
      await turn();
      specimen = await Promise.try(trial.target.specimen ?? ignore).catch(ignore);
    }
    const scene = trial.scene();
    const plan = trial.nextPlan(scene);
    writeSync(JOURNAL, `${index} ${++calls} ${describe(name, plan)}\n`);
    trial.attempt(plan, scene, specimen);
  }
  await renewSpecimens();
}

async function main() {
  process.chdir(dir);
  const { specimens = {}, aimed = [], more = [] } = (await area.prepare?.()) ?? {};
  const current = {};
  async function renewSpecimens() {
    for (const [name, make] of Object.entries(specimens)) {
      const old = current[name];
      current[name] = await Promise.try(make).catch(ignore);
      close(old);
    }
  }
  await renewSpecimens();
  const asArguments = Object.keys(specimens).map((name) => ({ name, make: () => current[name] }));
  const makers = [...MAKERS, ...(area.extra ?? []).map(constant), ...more, ...asArguments, ...asArguments];

  for (const [name, value] of Object.entries(area.roots())) targets.addRoot(name, value);
  for (const [name, make] of Object.entries(specimens)) {
    if (isObject(current[name])) targets.addSpecimen(name, current[name], make, true);
  }
  let index = Number(first);
  for (const stage of [ignore, () => area.isClosed || targets.addRemainingClasses()]) {
    stage();
    for (; index < targets.list.length; index++) {
      await exercise(index, new Trial(targets.list[index], makers, aimed), renewSpecimens);
    }
  }
  writeSync(JOURNAL, `${index} ${calls} end\n`);
  reallyExit(0);
}

main().catch((error) => {
  writeSync(JOURNAL, `The script itself failed: ${error.stack}\n`);
  reallyExit(1);
});
