// Small seeded programs of ticks, promises, timers, immediates and fs calls. Odd seeds log as they go.

/**
 * A linear congruential generator. Its function gives a whole number below `limit`.
 * @param {number} seed
 * @returns {(limit: number) => number}
 */
function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/**
 * Ways to have `body` called later. Those that timing bears on weigh more, and a program's weight is bounded.
 * @type {[weight: number, write: (body: string, random: (limit: number) => number) => string][]}
 */
const FORMS = [
  [0, (body) => `process.nextTick(() => { ${body} });`],
  [0, (body) => `Promise.resolve().then(() => { ${body} });`],
  [0, (body) => `queueMicrotask(() => { ${body} });`],
  [0, (body) => `(async () => { await null; await null; ${body} })();`],
  [1, (body) => `setImmediate(() => { ${body} });`],
  [1, (body) => `setImmediate(() => { ${body} });`],
  [2, (body) => `setTimeout(() => { ${body} }, 0);`],
  [2, (body, random) => `setTimeout(() => { ${body} }, ${[1, 2, 3, 5, 20][random(5)]});`],
  [2, (body) => `fs.stat(__filename, () => { ${body} });`],
  [2, (body) => `fs.readFile(__filename, () => { ${body} });`],
  [2, (body) => `fs.readFile(__filename + '.missing', () => { ${body} });`],
  [2, (body) => `fs.promises.access(__filename).then(() => { ${body} });`],
];

const MOST_WEIGHT = 8;
const MOST_CALLBACKS = 9;

/**
 * @param {number} seed
 * @returns {string} the program's source
 */
function generate(seed) {
  const random = seeded(seed);
  let weight = 0;
  let callbacks = 0;

  /** @type {(count: number, depth: number) => string[]} */
  const statements = (count, depth) => Array.from({ length: count }, () => {
    const [cost, write] = FORMS[random(FORMS.length)];
    if (weight + cost > MOST_WEIGHT || callbacks === MOST_CALLBACKS) return '';
    weight += cost;
    const note = `note(${++callbacks});`;
    const inner = depth < 2 ? statements(random(3 - depth), depth + 1) : [];
    return write([note, ...inner].join(' '), random);
  });

  const note = seed % 2
    ? 'const note = (id) => console.log(id);'
    : "const seen = [];\nconst note = (id) => seen.push(id);\nprocess.on('exit', () => console.log(seen.join(' ')));";
  const main = statements(3 + random(3), 0);
  main.splice(random(main.length + 1), 0, 'note(0);');
  return ["const fs = require('fs');", note, ...main, ''].join('\n');
}

module.exports = { generate };
