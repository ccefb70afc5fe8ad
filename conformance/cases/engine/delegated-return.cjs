// How many microtasks each way of ending an asynchronous `yield*` takes, and what it gives.
const inners = {
  generator: async function* () { try { yield 1; } finally { log.push('inner'); } },
  'generator that goes on': async function* () { try { yield 1; } finally { yield 2; } },
  'generator that throws': async function* () { try { yield 1; } finally { throw new Error('late'); } },
  array: () => [1, 2],
  'no return': () => ({ [Symbol.asyncIterator]: () => ({ next: () => ({ value: 1 }) }) }),
  'promised value': () => ({
    [Symbol.asyncIterator]: () => ({ next: () => ({ value: 1 }), return: () => ({ done: true, value: Promise.resolve(7) }) }),
  }),
};
const outers = {
  plain: async function* (inner) { yield* inner; },
  twice: async function* (inner) { yield* []; log.push(1 + (yield* inner)); },
  guarded: async function* (inner) { try { yield* inner; } finally { log.push('outer'); } },
  evaluated: eval('(async function* (inner) { yield* inner })'),
};
let log;
(async () => {
  for (const [outerName, outer] of Object.entries(outers)) {
    for (const [innerName, inner] of Object.entries(inners)) {
      log = [];
      const generator = outer(inner());
      await generator.next();
      let outcome;
      generator.return(5).then((result) => { outcome = result; }, (error) => { outcome = error.message; });
      let ticks = 0;
      for (; !outcome; ticks++) await null;
      console.log(outerName, '|', innerName, ticks, outcome, log);
    }
  }
})();
