// Makes the calls of one area, for run.cjs. An argument list that gets a new answer is kept and changed a little at a
// time, which takes the calls past a function's first checks.
const assert = require('assert');
const { writeSync } = require('fs');
const { setImmediate: turn } = require('timers/promises');
const { isNativeError } = require('util/types');
const { dir } = require('../../helpers/scratch.cjs');
const { AREAS } = require('./areas.cjs');
const { Targets, isObject } = require('./targets.cjs');
const { MAKERS, Scene, constant, pick, seededRandom } = require('./values.cjs');

const JOURNAL = 3;
const MOST_ARGUMENTS = 6;
const CALLS_PER_SPECIMEN = 4;
const CLOSERS = ['close', 'closeSync', 'destroy', 'end', 'clear', 'cancel', 'terminate', 'disable', 'digest', 'return'];
const COMMON_EXAMPLES = ['"file" object', 'callback 1', 'buffer 0 16', '"data" callback', 'object "file" object'];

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

/** Takes away the memory or the elements of the object that a method is working on. */
function drain(object) {
  if (Array.isArray(object)) object.length = 0;
  else if (ArrayBuffer.isView(object) && object.buffer.resizable) object.buffer.resize(3);
}

/** Errors that surface later are answers too. Calls on `process` can remove the listeners. */
function survive() {
  for (const event of ['uncaughtException', 'unhandledRejection']) process.off(event, ignore).on(event, ignore);
}

/** The calls of one function. A plan is `{ form, makers }`, where the form is a plain call, `new` or a wrong `this`. */
class Trial {
  /** The plans that got an answer not seen before, and those of them that were not refused. */
  #novel = [];
  #accepted = [];
  #answers = new Set();

  constructor(target, makers, aimed) {
    this.target = target;
    this.random = seededRandom(`${seed} ${target.name}`);
    this.makers = makers;
    this.nested = makers.filter((maker) => this.fits(maker, -1));
    this.aim = aimed.find(([pattern]) => pattern.test(target.name))?.[1];
  }

  fits(maker, position) {
    return !area.unfit?.(this.target.name, position, maker.name);
  }

  scene() {
    return new Scene(this.random, this.nested);
  }

  /** First lists of good arguments, to find one that suits the function. Then changes to what has worked. */
  *plans(examples) {
    const { name, kind } = this.target;
    const forms = /(^|\.)[A-Z]\w*$/.test(name) && !kind ? ['new', 'call'] : ['call'];
    for (const form of forms) yield { form, makers: [] };
    for (const makers of kind ? [] : examples) {
      if (makers.every(this.fits, this)) yield { form: forms[0], makers };
    }
    const changes = { getter: 2, setter: rounds / 2 }[kind] ?? rounds;
    for (let change = 0; change < changes; change++) yield this.changedPlan();
  }

  changedPlan() {
    const { random } = this;
    const { form, makers } = pick(this.#accepted.length > 0 && random() < 0.7 ? this.#accepted : this.#novel, random);
    const position = this.target.kind ? 0 : Math.floor(random() * Math.min(makers.length + 1, MOST_ARGUMENTS));
    const maker = pick(this.makers, random);
    if (!this.fits(maker, position)) return this.changedPlan();
    const isThisWrong = !this.aim && random() < (this.target.kind ? 0.5 : 0.1);
    return { form, wrongThis: isThisWrong && pick(this.nested, random), makers: makers.toSpliced(position, 1, maker) };
  }

  perform({ form, wrongThis, makers }, scene, specimen) {
    const { call, owner } = this.target;
    const made = makers.map(({ make }) => make(scene));
    const args = this.aim?.(scene, made) ?? made;
    const receiver = wrongThis ? wrongThis.make(scene) : (specimen ?? owner);
    const invoke = () => (form === 'new' ? Reflect.construct(call, args) : Reflect.apply(call, receiver, args));
    scene.disturbances.push(
      invoke,
      () => close(specimen),
      () => drain(specimen),
    );
    return invoke();
  }

  /** Makes one call, and learns from its answer. */
  attempt(plan, scene, specimen) {
    let refusal;
    try {
      const result = this.perform(plan, scene, specimen);
      if (isObject(result) && !area.isClosed && !plan.wrongThis) this.adopt(result, plan);
    } catch (error) {
      refusal = isNativeError(error) ? error.message.slice(0, 24) : '';
    }
    const answer = refusal ?? `${plan.form} ${plan.makers.length} ${plan.makers[0]?.name}`;
    if (plan.wrongThis || this.#answers.has(answer)) return;
    this.#answers.add(answer);
    this.#novel.push(plan);
    if (refusal === undefined) this.#accepted.push(plan);
  }

  adopt(result, plan) {
    const again = async () => this.perform(plan, this.scene(), await this.target.specimen?.());
    targets.addSpecimen(`${this.target.name}()`, result, again);
  }
}

const describe = (name, { form, wrongThis, makers }) =>
  `${form} ${name}(${makers.map((maker) => maker.name).join(', ')})${wrongThis ? ` on ${wrongThis.name}` : ''}`;

async function exercise(index, trial, examples) {
  const { name } = trial.target;
  let specimen;
  let round = 0;
  for (const plan of trial.plans(examples)) {
    if (round++ % CALLS_PER_SPECIMEN === 0) {
      writeSync(JOURNAL, `${index} ${calls} callbacks, and a new object for ${name}\n`);
      survive();
      await turn();
      specimen = await Promise.try(trial.target.specimen ?? ignore).catch(ignore);
    }
    writeSync(JOURNAL, `${index} ${++calls} ${describe(name, plan)}\n`);
    trial.attempt(plan, trial.scene(), specimen);
  }
}

/** Turns a list such as `buffer 0 "utf8"` into its makers. */
function readExample(text, makers) {
  return text.split(' ').map((name) => makers.find((maker) => maker.name === name) ?? assert.fail(`What is ${name}?`));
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
  for (const [name, make] of Object.entries(specimens)) current[name] = await make();
  const asArguments = Object.keys(specimens).map((name) => ({ name, make: () => current[name] }));
  const makers = [...MAKERS, ...(area.extra ?? []).map(constant), ...more, ...asArguments];
  const examples = (area.examples ?? COMMON_EXAMPLES).map((text) => readExample(text, makers));

  for (const [name, value] of Object.entries(area.roots())) targets.addRoot(name, value);
  for (const [name, make] of Object.entries(specimens)) targets.addSpecimen(name, current[name], make, true);
  let index = Number(first);
  for (const stage of [ignore, () => area.isClosed || targets.addRemainingClasses()]) {
    stage();
    for (; index < targets.list.length; index++) {
      await exercise(index, new Trial(targets.list[index], makers, aimed), examples);
      await renewSpecimens();
    }
  }
  writeSync(JOURNAL, `${index} ${calls} end\n`);
  reallyExit(0);
}

main().catch((error) => {
  writeSync(JOURNAL, `The script itself failed: ${error.stack}\n`);
  reallyExit(1);
});
