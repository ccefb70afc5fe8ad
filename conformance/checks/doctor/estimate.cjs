// How many times Node's processor time plain JavaScript takes on minode, which the doctor's estimate rests on.
//   node conformance/checks/doctor/estimate.cjs [--minode PATH] [--node PATH]
const { readOptions, run, median } = require('../../helpers/measure.cjs');

const list = (length, make) => Array.from({ length }, (_, index) => make(index));

const WORK = {
  objects() {
    const users = list(50_000, (id) => ({ id, name: `u${id}` })).filter(({ id }) => id % 2);
    const byName = {};
    for (const user of users.map((each) => ({ ...each, key: each.name.toUpperCase() }))) byName[user.key] = user;
  },
  arithmetic() {
    let hash = 0;
    for (let index = 0; index < 5e6; index++) hash = (hash * 31 + index) | 0;
    return hash;
  },
  recursion: (depth = 29) => (depth < 2 ? depth : WORK.recursion(depth - 1) + WORK.recursion(depth - 2)),
  sort: (seed = 1) => list(100_000, () => (seed = (seed * 16807) % 2147483647)).sort((one, other) => one - other),
  includes() {
    const keys = [];
    for (let index = 0; index < 8000; index++) if (!keys.includes(`k${index}`)) keys.push(`k${index}`);
  },
  find: (items = list(1500, (id) => ({ id }))) => items.map((item) => items.find(({ id }) => id === item.id)),
  map() {
    const counts = new Map();
    for (let index = 0; index < 2e5; index++) counts.set(`k${index % 5e4}`, (counts.get(`k${index % 5e4}`) ?? 0) + 1);
  },
  characters(text = 'abc def '.repeat(1e5)) {
    let sum = 0;
    for (let index = 0; index < text.length; index++) sum += text.charCodeAt(index);
    return sum;
  },
  spread: () => list(1200, (index) => `k${index}`).reduce((all, key) => ({ ...all, [key]: 1 }), {}),
  async awaits() {
    for (let index = 0; index < 2e5; index++) await null;
  },
};

async function time(name) {
  const before = process.threadCpuUsage();
  await WORK[name]();
  const { user, system } = process.threadCpuUsage(before);
  console.log((user + system) / 1000);
}

const options = readOptions({ work: '' });
if (options.work) {
  time(options.work);
} else {
  const measure = (runtime, name) => median(list(3, () => Number(run(runtime, [__filename, '--work', name]).stdout)));
  const factors = Object.keys(WORK).map((name) => [name, measure(options.minode, name) / measure(options.node, name)]);
  console.table(Object.fromEntries(factors.map(([name, factor]) => [name, Number(factor.toFixed(1))])));
  console.log('median', median(factors.map(([, factor]) => factor)).toFixed(1));
}
