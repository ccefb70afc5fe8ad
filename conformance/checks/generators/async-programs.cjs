// Small seeded programs of ticks, promises, timers, files, sockets, streams, ports and blocking work.
// Odd seeds log as they go.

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

/** @typedef {(limit: number) => number} Random */
/** @typedef {[weight: number, write: (body: string, random: Random) => string]} Form */

/** @type {<T>(random: Random, ...values: T[]) => T} */
const oneOf = (random, ...values) => values[random(values.length)];

/**
 * Ways to have `body` called later. Those that timing bears on weigh more, and a program's weight is bounded.
 * @type {Form[]}
 */
const COMMON_FORMS = [
  [0, (body) => `process.nextTick(() => { ${body} });`],
  [0, (body) => `Promise.resolve().then(() => { ${body} });`],
  [0, (body) => `queueMicrotask(() => { ${body} });`],
  [0, (body) => `(async () => { await null; await null; ${body} })();`],
  [1, (body) => `setImmediate(() => { ${body} });`],
  [2, (body) => `setTimeout(() => { ${body} }, 0);`],
  [2, (body, random) => `setTimeout(() => { ${body} }, ${oneOf(random, 1, 2, 3, 5, 20)});`],
  [2, (body) => `fs.stat(__filename, () => { ${body} });`],
];

/**
 * Each program takes half of its forms from one of these. `prelude` defines what they use.
 * @type {Record<string, { prelude?: string, forms: Form[] }>}
 */
const THEMES = {
  reads: {
    forms: [
      [2, (body) => `fs.readFile(__filename, () => { ${body} });`],
      [2, (body) => `fs.readFile(__filename + '.missing', () => { ${body} });`],
      [2, (body) => `fs.promises.access(__filename).then(() => { ${body} });`],
    ],
  },
  writes: {
    prelude: "const file = `${__filename}.${process.pid}`;\nfs.writeFileSync(file, '-');",
    forms: [
      [3, (body, random) => `fs.writeFile(file, '${random(10)}', () => { ${body} });`],
      [3, (body, random) => `fs.appendFile(file, '${random(10)}', () => { ${body} });`],
      [3, (body) => `fs.readFile(file, 'utf8', (error, text) => { note(error?.code ?? \`[\${text}]\`); ${body} });`],
      [2, (body) => `fs.unlink(file, (error) => { note(error?.code ?? 'gone'); ${body} });`],
      [1, (body) => `note(fs.existsSync(file)); ${body}`],
      [1, (body, random) => `fs.writeFileSync(file, '${random(10)}'); ${body}`],
    ],
  },
  sockets: {
    prelude: `const net = require('net');
const ignore = () => {};
const connect = (serve, use) => {
  const server = net.createServer((socket) => { server.close(); serve(socket.on('error', ignore).resume()); });
  server.listen(0, '127.0.0.1', () => use(net.connect(server.address().port, '127.0.0.1').on('error', ignore)));
};`,
    forms: [
      [3, (body) => `connect((socket) => socket.end('x'), (client) => client.once('data', () => { ${body} }));`],
      [3, (body) => `connect((socket) => socket.once('data', () => { ${body} }), (client) => client.end('x'));`],
      [3, (body) => `connect(ignore, (client) => client.on('connect', () => { client.end(); ${body} }));`],
      [3, (body) => `connect(ignore, (client) => client.end().on('close', () => { ${body} }));`],
      [4, (body) => `connect(ignore, (client) => setImmediate(() => { note(client.connecting); client.end(); ${body} }));`],
    ],
  },
  requests: {
    prelude: `const http = require('http');
const handlers = [];
const server = http.createServer((request, response) => { handlers[request.url.slice(1)](); response.end(); });
const listening = new Promise((done) => server.listen(0, '127.0.0.1', done).unref());
const ask = (handle, hear) => listening.then(() => {
  const path = \`/\${handlers.push(handle) - 1}\`;
  http.get({ host: '127.0.0.1', port: server.address().port, path, agent: false }, (response) => hear(response.resume()));
});`,
    forms: [
      [3, (body) => `ask(() => { ${body} }, () => {});`],
      [3, (body) => `ask(() => {}, () => { ${body} });`],
      [3, (body) => `ask(() => {}, (response) => response.on('end', () => { ${body} }));`],
    ],
  },
  streams: {
    prelude: "const { PassThrough, Readable, pipeline } = require('stream');",
    forms: [
      [3, (body, random) => `fs.createReadStream(__filename).resume().once('${oneOf(random, 'data', 'end', 'close')}', () => { ${body} });`],
      [0, (body) => `pipeline(Readable.from(['a', 'b']), new PassThrough().resume(), () => { ${body} });`],
      [3, (body) => `fs.createWriteStream(\`\${__filename}.\${process.pid}\`).end('x', () => { ${body} });`],
    ],
  },
  ports: {
    prelude: `const post = (event, hear) => {
  const { port1, port2 } = new MessageChannel();
  port1.once('message', () => port1.close()).once(event, hear);
  port2.postMessage(0);
};`,
    forms: [[1, (body, random) => `post('${oneOf(random, 'message', 'message', 'close')}', () => { ${body} });`]],
  },
  blocking: {
    prelude: "const crypto = require('crypto');",
    forms: [
      [1, (body, random) => `crypto.pbkdf2Sync('a', 'b', ${oneOf(random, 2000, 20000)}, 32, 'sha256'); ${body}`],
      [0, (body, random) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${oneOf(random, 2, 8)}); ${body}`],
      [1, (body) => `for (let i = 0; i < 1e5; i++) Math.sqrt(i); ${body}`],
      [0, (body) => `for (const end = Date.now() + 3; Date.now() < end;); ${body}`],
    ],
  },
  chance: {
    forms: [[2, (body, random) => `setTimeout(() => { ${body} }, Math.random() * ${oneOf(random, 4, 12)});`]],
  },
};

const MOST_WEIGHT = 7;
const MOST_CALLBACKS = 8;

/**
 * @param {number} seed
 * @returns {string} the program's source
 */
function generate(seed) {
  const random = seeded(seed);
  const themes = Object.values(THEMES);
  const { prelude = '', forms } = themes[(seed >> 1) % themes.length];
  let weight = 0;
  let callbacks = 0;

  /** @type {(count: number, depth: number) => string[]} */
  const statements = (count, depth) => Array.from({ length: count }, () => {
    const [cost, write] = oneOf(random, ...(callbacks === 0 || random(2) ? forms : COMMON_FORMS));
    if (weight + cost > MOST_WEIGHT || callbacks === MOST_CALLBACKS) return '';
    weight += cost;
    const note = `note(${++callbacks});`;
    const inner = depth < 2 ? statements(random(3 - depth), depth + 1) : [];
    return write([note, ...inner].join(' '), random);
  });

  const note = seed % 2
    ? 'const note = (id) => console.log(id);'
    : "const seen = [];\nconst note = (id) => seen.push(id);\nprocess.on('exit', () => console.log(seen.join(' ')));";
  const main = [...statements(3 + random(3), 0), 'note(0);'].map((text) => ({ text, place: random(1000) }));
  const shuffled = main.sort((one, other) => one.place - other.place).map(({ text }) => text);
  return ["const fs = require('fs');", note, prelude, ...shuffled, ''].join('\n');
}

module.exports = { generate };
