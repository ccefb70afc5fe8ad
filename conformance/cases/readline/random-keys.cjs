// Random keys on a terminal interface give Node's events, line, cursor and bytes of output.
// With the arguments `FIRST LAST`, prints those seeds' logs in full.
// env: TERM=xterm
const readline = require('readline');
const { PassThrough } = require('stream');

const TEXT = ['a', 'b', 'ab', ' ', '.', 'Z', 'é', '漢', '😀', 'one two-three', 'x\ty', '\t', '\t', '\r', '\n', '\r\n'];
const CONTROLS = [...'\x01\x02\x05\x06\x08\x0b\x0c\x0e\x10\x15\x17\x19\x1e\x1f\x7f'];
const ESCAPES = ['[A', '[A', '[B', '[C', '[D', '[D', '[H', '[F', '[3~', '[1;5C', '[1;5D', '[3;5~', '[3;6~', 'OP', '[200~',
  '[15;2~', '[1;', '[99x', 'b', 'd', 'f', 'y', '\x7f', '\x1b[A'].map((rest) => `\x1b${rest}`);
const WORDS = ['abacus', 'abbey', 'abbot', '', 'about', 'bar'];

function play(seed) {
  let state = seed * 7919 + 1;
  const pick = (choices) => choices[(state = (state * 48271) % 2147483647) % choices.length];
  const log = [];
  const note = (...values) => log.push(JSON.stringify(values));

  const input = new PassThrough();
  const rl = readline.createInterface({
    input,
    output: { columns: pick([undefined, 9, 20]), write: (text) => note('wrote', text), on() {}, removeListener() {} },
    terminal: true,
    crlfDelay: Infinity,
    historySize: pick([0, 2, 30]),
    removeHistoryDuplicates: pick([true, false]),
    completer: pick([undefined, (line) => [WORDS.filter((word) => !word || word.startsWith(line)), line]]),
  });
  for (const event of ['line', 'history', 'pause', 'resume']) rl.on(event, (value) => note(event, value));
  input.on('keypress', (text, key) => note('key', text, key));
  rl.prompt();
  for (let step = 0; step < 40; step++) {
    const keys = pick(pick([TEXT, TEXT, CONTROLS, ESCAPES]));
    note('typed', keys);
    input.emit('data', keys);
    note(rl.line, rl.cursor, rl.getCursorPos());
  }
  rl.close();
  return log;
}

const [first = 1, last = 40] = process.argv.slice(2).map(Number);
for (let seed = first; seed <= last; seed++) {
  const log = play(seed).join('\n');
  console.log(`seed ${seed}:`, process.argv[2] ? `\n${log}` : require('zlib').crc32(log));
}
