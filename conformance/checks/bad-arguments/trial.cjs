// Chooses and makes the calls of one function. An argument list that gets a new answer is kept and changed a little at a
// time, which takes the calls past the function's first checks.
const { isNativeError } = require('util/types');
const { close } = require('./stage.cjs');
const { isObject } = require('./targets.cjs');
const { Scene, pick, seededRandom } = require('./values.cjs');

const MOST_ARGUMENTS = 6;

/** Takes away the memory or the elements of the object that a method is working on. */
function drain(object) {
  if (Array.isArray(object)) object.length = 0;
  else if (ArrayBuffer.isView(object) && object.buffer.resizable) object.buffer.resize(3);
}

/** A plan is `{ form, makers, wrongThis? }`, where the form is `call` or `new`. */
class Trial {
  /** The plans that got an answer not seen before, and those of them that were not refused. */
  #novel = [];
  #accepted = [];
  #answers = new Set();

  constructor(stage, target, seed) {
    this.stage = stage;
    this.target = target;
    this.random = seededRandom(`${seed} ${target.name}`);
    this.nested = stage.makers.filter((maker) => this.fits(maker, -1));
    this.aim = stage.aimed.find(([pattern]) => pattern.test(target.name))?.[1];
  }

  fits(maker, position) {
    return !this.stage.area.unfit?.(this.target.name, position, maker.name);
  }

  scene() {
    return new Scene(this.random, this.nested);
  }

  /** First lists of good arguments, to find one that suits the function. Then changes to what has worked. */
  *plans(rounds, examples = this.stage.examples) {
    const { name, kind } = this.target;
    const forms = /(^|\.)[A-Z]\w*$/.test(name) && !kind ? ['new', 'call'] : ['call'];
    for (const form of forms) yield { form, makers: [] };
    for (const makers of kind ? [] : examples) {
      if (makers.every(this.fits, this)) yield { form: forms[0], makers };
    }
    const changes = { getter: 2, setter: rounds / 2 }[kind] ?? rounds;
    const bare = { form: forms[0], makers: [] };
    for (let change = 0; change < changes; change++) yield this.changed(this.promisingPlan() ?? bare);
  }

  promisingPlan() {
    return pick(this.#accepted.length > 0 && this.random() < 0.7 ? this.#accepted : this.#novel, this.random);
  }

  changed(plan) {
    const { random } = this;
    const { form, makers } = plan;
    const position = this.target.kind ? 0 : Math.floor(random() * Math.min(makers.length + 1, MOST_ARGUMENTS));
    const maker = pick(this.stage.makers, random);
    if (!this.fits(maker, position)) return this.changed(plan);
    const isThisWrong = !this.aim && random() < (this.target.kind ? 0.5 : 0.1);
    return { form, wrongThis: isThisWrong && pick(this.nested, random), makers: makers.toSpliced(position, 1, maker) };
  }

  perform(plan, specimen) {
    const { form, wrongThis, makers } = plan;
    const { call, owner } = this.target;
    const scene = this.scene(plan);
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

  /** Makes one call, and learns from its answer. Gives `{ result }` or `{ error }`. */
  attempt(plan, specimen) {
    try {
      const result = this.perform(plan, specimen);
      if (isObject(result) && !this.stage.area.isClosed && !plan.wrongThis) this.#adopt(result, plan);
      if (this.#isNovel(plan, `${plan.form} ${plan.makers.length} ${plan.makers[0]?.name}`)) this.#accepted.push(plan);
      return { result };
    } catch (error) {
      this.#isNovel(plan, isNativeError(error) ? String(error.message).slice(0, 24) : '');
      return { error };
    }
  }

  #isNovel(plan, answer) {
    if (plan.wrongThis || this.#answers.has(answer)) return false;
    this.#answers.add(answer);
    this.#novel.push(plan);
    return true;
  }

  #adopt(result, plan) {
    const again = async () => this.perform(plan, await this.target.specimen?.());
    this.stage.targets.addSpecimen(`${this.target.name}()`, result, again);
  }
}

module.exports = { Trial };
