// Collections, control flow and queues. Each task takes a number of loop turns, so the order is fixed.
const fs = require('fs');
const async = require('async');

function after(turns, callback) {
  if (turns > 0) return void setImmediate(after, turns - 1, callback);
  callback();
}

const double = (turns, done) =>
  after(turns, () => {
    console.log('  finished', turns);
    done(turns === 5 ? new Error('five') : null, turns * 2);
  });
const task = (turns) => async.apply(double, turns);

const demonstrations = {
  map: () => async.map([3, 1, 2], double),
  mapLimit: () => async.mapLimit(new Set([4, 1, 2, 1]), 2, double),
  mapValues: () => async.mapValuesSeries({ a: 2, b: 1 }, async (value, key) => key.repeat(value)),
  filter: () => async.filter(['missing', 'async.cjs'], (name, done) => fs.access(name, (error) => done(null, !error))),
  sortBy: () => async.sortBy([3, 1, 2], double),
  parallel: () => async.parallel({ slow: task(3), quick: task(1) }),
  'series, failing': () => async.series([task(1), task(5), task(2)]),
  reflect: async () => (await async.parallel(async.reflectAll([task(5), task(1)]))).map(Object.keys),
  waterfall: () => async.waterfall([task(1), double, double]),
  race: () => async.race([task(1), task(1)]),
  auto: () => async.auto({ a: task(2), b: task(1), sum: ['a', 'b', async ({ a, b }) => a + b] }),
  // This one reads the names of the parameters from the function's source.
  autoInject: () => async.autoInject({ a: async () => 2, square: async (a) => a * a }),
  retry: () => async.retry({ times: 3, interval: 1 }, task(5)),
  timeout: () => new Promise((resolve) => async.timeout(function stuck() {}, 1)((error) => resolve(error.code))),
  generator: () =>
    async.mapSeries(
      (async function* () {
        yield* [1, 2];
      })(),
      double,
    ),
  async queue() {
    const queue = async.queue(double, 2);
    for (const event of ['saturated', 'unsaturated', 'empty']) queue[event](() => console.log(' ', event));
    queue.error((error, turns) => console.log('  error', error.message, turns));
    queue.push([3, 5, 1]);
    queue.unshift(2);
    process.nextTick(console.log, '  tick');
    queueMicrotask(() => console.log('  microtask'));
    await queue.drain();
    return queue.idle();
  },
  async cargo() {
    const cargo = async.cargo(async (batch) => console.log(' ', batch), 2);
    cargo.push([1, 2, 3, 4, 5]);
    await cargo.drain();
    return cargo.length();
  },
};

async.eachOfSeries(demonstrations, async (start, name) => console.log(name, await start().catch(String)));
