// After how many ticks and microtasks each operator gives its answer.
const { Readable } = require('stream');

const same = (value) => value;
const uses = {
  filter: (stream) => stream.filter(same).toArray(),
  flatMap: (stream) => stream.flatMap((value) => [value]).toArray(),
  take: (stream) => stream.take(1).toArray(),
  drop: (stream) => stream.drop(1).toArray(),
  ...Object.fromEntries(['some', 'every', 'find', 'forEach', 'reduce'].map((name) => [name, (stream) => stream[name](same, name === 'reduce' ? 0 : undefined)])),
};

async function measure(promise) {
  let isDone = false;
  promise.then(() => { isDone = true; });
  for (let ticks = 0; ; ticks++) {
    for (let microtasks = 0; microtasks < 80; microtasks++) {
      await null;
      if (isDone) return `${ticks}+${microtasks}`;
    }
    await new Promise((resolve) => process.nextTick(resolve));
  }
}

(async () => {
  for (const [name, use] of Object.entries(uses)) {
    const counts = [];
    for (const values of [[], [0], [0, 1, 0], [1, 1]]) counts.push(await measure(use(Readable.from(values))));
    console.log(name, ...counts);
  }
})();
