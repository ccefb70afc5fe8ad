// Times each built-in that minode replaces at one size and at four times that size. Run it with minode, on an idle machine.
//   minode conformance/checks/builtin-growth.cjs
const MOST_GROWTH = 5;
const lines = (count) => 'a line of text\n'.repeat(count);
const numbers = (count) => Array.from({ length: count }, (_, index) => (index * 7919) % 10007);
const records = (count) => numbers(count).map((id) => ({ id, name: `name ${id}` }));

/** @type {Record<string, [size: number, prepare: (size: number) => any, work: (input: any) => unknown]>} */
const WORK = {
  indexOf: [20000, lines, (text) => { for (let at = 0; at !== -1;) at = text.indexOf('\n', at + 1); }],
  includes: [200000, lines, (text) => text.includes('missing')],
  split: [20000, lines, (text) => text.split('\n')],
  replaceAll: [50000, lines, (text) => text.replaceAll('line', 'row')],
  repeat: [5000, Number, (count) => { for (let round = 0; round < 500; round++) lines(count); }],
  'global exec': [10000, lines, (text) => { for (const pattern = /\w+/g; pattern.exec(text);); }],
  'failing sticky': [10000, lines, (text) => { for (let at = 0, pattern = /\d/y; at < text.length; at += 15) pattern.test(text, pattern.lastIndex = at); }],
  'failing ^': [10000, lines, (text) => { for (let at = 0; at < text.length; at += 15) /^\d/.test(text.slice(at)); }],
  'Map delete': [20000, (size) => Array.from({ length: size }, (_, key) => [key, key]), (pairs) => { const map = new Map(pairs); for (const [key] of pairs) map.delete(key); }],
  'Set delete': [20000, (size) => [...Array(size).keys()], (keys) => { const set = new Set(keys); for (const key of keys) set.delete(key); }],
  sort: [10000, numbers, (list) => list.toSorted((a, b) => a - b)],
  join: [50000, numbers, (list) => list.join()],
  flat: [20000, (size) => numbers(size).map((number) => [number]), (list) => list.flat()],
  'splice, unshift': [200000, numbers, (list) => list.unshift(...list.splice(1, 1))],
  'typed fill, indexOf': [200000, (size) => new Float64Array(size), (view) => view.fill(1).indexOf(2)],
  'JSON.stringify': [5000, records, JSON.stringify],
  'JSON.parse': [5000, (size) => JSON.stringify(records(size)), JSON.parse],
};

/** @type {(work: Function, input: unknown) => number} */
function leastTime(work, input) {
  return Math.min(...Array.from({ length: 9 }, () => {
    const began = performance.now();
    work(input);
    return performance.now() - began;
  }));
}

for (const [name, [size, prepare, work]] of Object.entries(WORK)) {
  const [small, large] = [size, 4 * size].map((count) => leastTime(work, prepare(count)));
  console.log(`${name.padEnd(22)}${small.toFixed(2).padStart(8)} ms${large.toFixed(2).padStart(9)} ms${(large / small).toFixed(1).padStart(6)} times`);
  if (large > MOST_GROWTH * small) process.exitCode = 1;
}
