// Where the callback is taken from, which bad argument is reported first, and options that are easy to miss.
const fs = require('fs');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);
fs.mkdirSync('a/b', { recursive: true });
fs.mkdirSync('other');
fs.writeFileSync('other/x', 'text');
fs.symlinkSync('../other', 'a/link');
fs.symlinkSync('..', 'a/b/up');

/** Prints the callback's error code, or what is thrown with the argument that it names. */
async function show(label, call) {
  const outcome = await new Promise(call).then(
    (error) => `calls back with ${error?.code ?? null}`,
    (error) => `throws ${error.code} ${/["'](\S+?)["']/.exec(error.message)?.[1]}`,
  );
  console.log(`${label}: ${outcome}`);
}

const never = () => console.log('the wrong function was called');
class Settings {
  #encoding = 'hex';
  constructor() {
    Object.defineProperty(Settings.prototype, 'encoding', { enumerable: true, get() { return this.#encoding; } });
  }
}

(async () => {
  await show('one argument too many', (done) => fs.unlink('none', {}, done));
  await show('after the callback', (done) => fs.stat('none', done, never, 1));
  await show('the later function', (done) => fs.readFile('none', never, done));
  await show('after the callback of rm', (done) => fs.rm('none', {}, done, 1));
  await show('too many for cp', (done) => fs.cp('none', 'copy', {}, {}, done));
  await show('callback before path', () => fs.lstat(1));
  await show('callback before descriptor', () => fs.fsync(-1));
  await show('path before callback', () => fs.access(1));
  await show('flags before mode', () => fs.openSync('none', {}, {}));
  await show('an aborted stat', (done) => fs.stat('a', { signal: AbortSignal.abort() }, done));
  await show('a missing Blob', () => fs.openAsBlob('none'));
  await show('a Dir without a handle', () => new fs.Dir());
  await show('followSymlinks', () => fs.globSync('*', { followSymlinks: 1 }));
  await show('throwIfNoEntry for stat', (done) => fs.stat('none', { throwIfNoEntry: false }, done));
  await show('but not for lstat', (done) => fs.lstat('none', { throwIfNoEntry: false }, done));
  await show('realpath of an object', (done) => fs.realpath({ toString: () => 'a' }, done));
  await show('an empty rule', () => fs.watch('a', { ignore: ['x', ''] }));
  const handle = await fs.promises.open('other/x');
  await handle.close();
  await show('a stream of a closed handle', () => handle.createReadStream());
  for (const followSymlinks of [false, true]) console.log(fs.globSync('a/**', { followSymlinks }).sort().join(' '));
  console.log(await fs.createReadStream('other/x', new Settings()).toArray());
})();
