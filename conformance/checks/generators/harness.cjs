'use strict';
// Runs generated programs one after another, and prints one line for each with everything that it did.

const STEPS = 60;
const LONGEST_TEXT = 60;

function show(value, depth = 2) {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, LONGEST_TEXT));
  if (Object(value) !== value) return Object.is(value, -0) ? '-0' : String(value);
  if (depth === 0 || typeof value === 'function') return typeof value;
  const members = Object.entries(Object.getOwnPropertyDescriptors(value));
  return `{${members.map(([key, member]) => `${key.slice(0, LONGEST_TEXT)}:${show(member.value, depth - 1)}`)}}`;
}

/** Engines word their errors differently, so a program sees only an error's class. */
function thrown(error) {
  return error instanceof Error ? error.name : error;
}

function createTools(events) {
  let steps = STEPS;
  const log = (value) => {
    events.push(show(value));
    return value;
  };
  const note = (event) => (value) => void log([event, thrown(value)]);
  const watch = (promise) => void promise.then(note('fulfilled'), note('rejected'));
  const throwNow = (value) => {
    throw value;
  };
  const object = { a: 1, b: 'b' };

  class Base {
    constructor(value) {
      this.value = value;
    }
    get a() {
      return log('Base.a').length;
    }
    set a(value) {
      log(['Base.a', value]);
    }
  }

  return {
    log,
    thrown,
    watch,
    object,
    Base,
    child: Object.create(object),
    array: [1, 2, 3],
    fuel: () => steps-- > 0,
    fail: (value) => (value ? throwNow(value) : value),
    later: (callback) => watch(Promise.resolve().then(callback)),
    noisy: (value) => ({ [Symbol.toPrimitive]: (hint) => (Object(log([hint, value])[1]) === value ? 0 : value) }),
    resource: (id) => ({ [Symbol.dispose]: () => log(`dispose ${id}`) && id === 0 && throwNow('dispose') }),
    items(count) {
      let index = 0;
      return {
        [Symbol.iterator]() {
          return this;
        },
        next: () => ({ value: log(`next ${index} of ${count}`) && index, done: index++ >= count }),
        return: () => ({ value: log(`close ${count}`) }),
      };
    },
    drive(generator, methods) {
      for (const [index, method] of methods.entries()) {
        const step = generator[method](index);
        if (step instanceof Promise) watch(step);
        else log(step);
      }
    },
  };
}

async function runPrograms(programs) {
  for (const [seed, program] of programs) {
    const events = [];
    const tools = createTools(events);
    try {
      const result = program(tools);
      if (result instanceof Promise) tools.watch(result);
      else tools.log(result);
    } catch (error) {
      tools.log(['threw', thrown(error)]);
    }
    await new Promise((resolve) => setImmediate(resolve));
    console.log(`${seed} ${events.join(' ')}`);
  }
}

module.exports = { runPrograms };
