// `fs.Utf8Stream`: batches, limits, flushing, reopening and a busy descriptor, in both of its modes.
const { once } = require('events');
const fs = require('fs');
const { attempt } = require('../../helpers/attempt.cjs');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);
for (const options of [{}, { dest: 'log', minLength: 16384 }, { dest: 'log', contentMode: 'x' }, { fd: 1, fs: { write: 1 } }]) {
  attempt(() => new fs.Utf8Stream(options));
}

/** Lets `use` write to a new stream, ends that, and prints its events and the file. */
async function trial(label, options, use) {
  const stream = new fs.Utf8Stream({ dest: 'log', append: false, ...options });
  const seen = [];
  for (const event of ['write', 'drop', 'finish']) stream.on(event, (detail = '') => seen.push(`${event}${detail}`));
  await once(stream, 'ready');
  await use(stream, seen);
  stream.end();
  await once(stream, 'close');
  console.log(`${label}: ${seen.join(' ')} | ${fs.readFileSync('log', 'utf8')}`);
  return stream;
}

const writeAll = (...parts) => (stream) => parts.forEach((part) => stream.write(part));

/** Calls whose first write finds the descriptor busy. */
function busyOnce() {
  let refusal = Object.assign(new Error('busy'), { code: 'EAGAIN' });
  const write = (...args) => {
    if (refusal) process.nextTick(args.at(-1), refusal);
    else fs.write(...args);
    refusal = null;
  };
  return { write };
}

(async () => {
  for (const sync of [false, true]) {
    await trial('plain', { sync }, writeAll('a', 'é', 'c'));
    await trial('batches', { sync, minLength: 3, maxWrite: 4 }, writeAll('ab', 'c', 'de', 'fghijk', 'l'));
    await trial('too much', { sync, minLength: 5, maxLength: 4 }, writeAll('abc', 'de', 'f'));
    await trial('bytes', { sync, contentMode: 'buffer' }, writeAll(Buffer.from('a'), Buffer.from('bc')));
    await trial('flushed', { sync, minLength: 99 }, async (stream, seen) => {
      stream.write('one');
      await new Promise((done) => stream.flush(done));
      stream.write('two');
      seen.push(fs.readFileSync('log', 'utf8'));
      stream.flushSync();
      seen.push(fs.readFileSync('log', 'utf8'));
    });
    await trial('rotated', { sync }, async (stream, seen) => {
      stream.write('old');
      await once(stream, 'drain');
      fs.renameSync('log', 'log.1');
      stream.reopen();
      await once(stream, 'ready');
      stream.write('new');
      seen.push(fs.readFileSync('log.1', 'utf8'));
    });
  }
  const inPairs = { write: (fd, data, ...rest) => fs.write(fd, Buffer.from(data).subarray(0, 2), rest.at(-1)) };
  await trial('short writes', { fs: inPairs }, writeAll('abécd'));
  const retryEAGAIN = (error, tried, untried) => console.log(error.code, tried, untried) ?? true;
  const ended = await trial('busy', { fs: busyOnce(), retryEAGAIN }, writeAll('ab', 'c'));
  attempt(() => ended.write('late'));
})();
