// Sets one area up in this process: its functions, the objects to call them on, and the arguments.
const assert = require('assert');
const { dir } = require('../../helpers/scratch.cjs');
const { AREAS } = require('./areas.cjs');
const { Targets } = require('./targets.cjs');
const { MAKERS, constant } = require('./values.cjs');

const CLOSERS = ['close', 'closeSync', 'destroy', 'end', 'clear', 'cancel', 'terminate', 'disable', 'digest', 'return'];
const COMMON_EXAMPLES = ['"file" object', 'callback 1', 'buffer 0 16', '"data" callback', 'object "file" object'];

const ignore = () => {};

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

async function openStage(areaName) {
  process.chdir(dir);
  const area = AREAS[areaName];
  const { specimens = {}, aimed = [], more = [] } = (await area.prepare?.()) ?? {};
  const current = {};
  for (const [name, make] of Object.entries(specimens)) current[name] = await make();
  const asArguments = Object.keys(specimens).map((name) => ({ name, make: () => current[name] }));
  const makers = [...MAKERS, ...(area.extra ?? []).map(constant), ...more, ...asArguments];
  const maker = (name) => makers.find((each) => each.name === name) ?? assert.fail(`What is ${name}?`);
  const examples = (area.examples ?? COMMON_EXAMPLES).map((text) => text.split(' ').map(maker));

  const targets = new Targets(areaName, area.skip);
  for (const [name, value] of Object.entries(area.roots())) targets.addRoot(name, value);
  for (const [name, make] of Object.entries(specimens)) targets.addSpecimen(name, current[name], make, true);

  async function renewSpecimens() {
    for (const [name, make] of Object.entries(specimens)) {
      const old = current[name];
      current[name] = await Promise.try(make).catch(ignore);
      close(old);
    }
  }

  /** Yields `[index, target]` from `first` on. The list grows as calls return objects of new classes. */
  function* walk(first) {
    let index = first;
    for (; index < targets.list.length; index++) yield [index, targets.list[index]];
    if (!area.isClosed) targets.addRemainingClasses();
    for (; index < targets.list.length; index++) yield [index, targets.list[index]];
  }

  return { area, aimed, examples, maker, makers, renewSpecimens, targets, walk };
}

module.exports = { close, ignore, openStage, survive };
