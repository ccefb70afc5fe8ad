// Applies seeded random file operations in a folder, and prints each result, error and watcher event.
// A sealed run must print what a plain run prints.
//
//   minode [--sealed] random-file-operations.cjs FOLDER SEED COUNT [prepare | USER]
//
// With `prepare` it prints nothing, and leaves every file readable: the folder is then the start of a comparison.
// With USER, a number, it first becomes that user.
//
// No path can leave the folder. A link's target always ends in a name, so every name leads to something strictly
// inside, and `..` only ever follows a name.
'use strict';
const fs = require('fs');

const [folder, seed, count, role] = process.argv.slice(2);
const root = fs.realpathSync(folder);
const isPreparing = role === 'prepare';
if (role && !isPreparing) {
  process.setgroups([]);
  process.setgid(Number(role));
  process.setuid(Number(role));
}
process.chdir(root);
process.umask(0o022);

let state = Math.imul(Number(seed) + 1, 0x9e3779b1);
/** @param {number} bound */
function below(bound) {
  state = (Math.imul(state, 1103515245) + 12345) | 0;
  return (state >>> 12) % bound;
}
/** @template T @param {T[]} items */
const oneOf = (items) => items[below(items.length)];

const name = () => oneOf(['a', 'b', 'c', 'd', 'e']);
const target = () => oneOf(['', '', '', '', '', '', '', `${root}/`, 'a/', 'a/', 'b/', `${name()}/`, `${name()}/`, `${name()}/../`, `./${name()}//${name()}/`]) + name();
const path = () => target() + (below(12) ? '' : oneOf(['/', '/', '/.', '/..', 'x'.repeat(255)]));
const unslashed = () => path().replace(/\/$/, '');
const text = () => name().repeat(below(12));
const position = () => oneOf([null, null, below(30), below(9000)]);
const mode = () => oneOf([0o777, 0o777, 0o755, 0o700, 0o555, 0o644, 0o300, 0o1777, 0o2775, 0o4755, 0]) | (isPreparing ? 0o555 : 0);
const owner = () => oneOf([-1, -1, 0, 65534]);
const time = () => below(1000) + 0.25;
const { O_CREAT, O_DIRECTORY, O_NOFOLLOW, O_RDWR, O_TRUNC } = fs.constants;
const flags = () => oneOf(['r', 'r+', 'r+', 'w', 'w+', 'w+', 'a+', 'wx', 'a', 'a+', O_CREAT, O_DIRECTORY, O_NOFOLLOW | O_RDWR, O_NOFOLLOW | O_CREAT, O_TRUNC]);

/** @type {(number | undefined)[]} */
const slots = [];
const slot = () => below(3);
/** @param {number} index */
const fd = (index) => slots[index] ?? 400;
/** @type {(import('fs').FSWatcher | undefined)[]} */
const watchers = [];
/** @type {string[]} */
const lines = [];
let current = '';

/** Leaves out what depends on the file system or on the moment. @param {import('fs').Stats} stats */
function describe(stats) {
  const setTime = stats.mtimeMs < 1e7 ? stats.mtimeMs : 'recent';
  const extent = stats.isDirectory() ? [stats.nlink > 0] : [stats.nlink, stats.size];
  return [stats.mode.toString(8), stats.uid, stats.gid, setTime, ...extent];
}

/** @param {Buffer} bytes */
const squeeze = (bytes) => bytes.toString('latin1').replace(/\0+/g, (zeroes) => `<${zeroes.length}>`);

/** @param {number} index */
function close(index) {
  const open = fd(index);
  slots[index] = undefined;
  fs.closeSync(open);
}

/** Each operation: how often it is chosen, what makes its arguments, and the call. @type {Record<string, [number, (() => any)[], (...args: any[]) => unknown]>} */
const OPERATIONS = {
  mkdir: [6, [path, mode], fs.mkdirSync],
  mkdirAll: [2, [path], (at) => void fs.mkdirSync(at, { recursive: true })],
  rmdir: [3, [path], fs.rmdirSync],
  rm: [2, [name], (at) => fs.rmSync(`${root}/${at}`, { recursive: true })],
  unlink: [4, [path], fs.unlinkSync],
  // Kernels differ in which of two errors a slash at the end of a name gets.
  rename: [6, [unslashed, unslashed], fs.renameSync],
  link: [3, [path, path], fs.linkSync],
  symlink: [2, [() => target() + oneOf(['', '', '', '/']), path], fs.symlinkSync],
  readlink: [1, [path], fs.readlinkSync],
  realpath: [2, [path], fs.realpathSync.native],
  writeFile: [4, [path, text], fs.writeFileSync],
  appendFile: [2, [path, text], fs.appendFileSync],
  readFile: [4, [path], (at) => squeeze(fs.readFileSync(at))],
  copyFile: [2, [path, path, () => below(2)], fs.copyFileSync],
  truncate: [1, [path, () => below(20)], fs.truncateSync],
  readdir: [3, [path], (at) => fs.readdirSync(at, { withFileTypes: true }).map((entry) => [entry.name, entry.isDirectory(), entry.isSymbolicLink()])],
  stat: [3, [path], (at) => describe(fs.statSync(at))],
  lstat: [3, [path], (at) => describe(fs.lstatSync(at))],
  same: [2, [path, path], (one, other) => fs.statSync(one).ino === fs.statSync(other).ino],
  access: [2, [path, () => below(8)], fs.accessSync],
  chmod: [2, [target, mode], fs.chmodSync],
  chown: [1, [target, owner, owner], fs.chownSync],
  lchown: [1, [target, owner, owner], fs.lchownSync],
  utimes: [2, [path, time, time], fs.utimesSync],
  lutimes: [1, [path, time, time], fs.lutimesSync],
  chdir: [2, [() => oneOf([root, root, root, path()])], process.chdir],
  cwd: [1, [], () => fs.realpathSync.native('.')],
  open: [6, [slot, path, flags, mode], (index, ...args) => {
    const opened = fs.openSync(args[0], args[1], args[2]);
    if (slots[index] !== undefined) close(index);
    slots[index] = opened;
  }],
  close: [1, [slot], close],
  read: [4, [slot, position], (index, at) => {
    const buffer = Buffer.alloc(16);
    return squeeze(buffer.subarray(0, fs.readSync(fd(index), buffer, 0, 16, at)));
  }],
  write: [6, [slot, text, position], (index, data, at) => fs.writeSync(fd(index), data, at)],
  ftruncate: [1, [slot, () => below(40)], (index, length) => fs.ftruncateSync(fd(index), length)],
  fstat: [2, [slot], (index) => describe(fs.fstatSync(fd(index)))],
  futimes: [1, [slot, time, time], (index, accessed, modified) => fs.futimesSync(fd(index), accessed, modified)],
  watch: [2, [slot, () => oneOf([root, name(), name(), path()])], (index, at) => {
    watchers[index]?.close();
    watchers[index] = fs.watch(at, (kind, file) => {
      // `rm` takes a folder's entries in the order of the file system.
      if (current !== 'rm') lines.push(`  watcher ${index}: ${kind} ${file}`);
    });
  }],
};
const weighted = Object.keys(OPERATIONS).flatMap((key) => Array(OPERATIONS[key][0]).fill(key));

/** @param {number} left */
function step(left) {
  if (left === 0) {
    watchers.forEach((watcher) => watcher?.close());
    if (!isPreparing) console.log(lines.join('\n').replaceAll(root, '~').replaceAll('x'.repeat(255), '…'));
    return;
  }
  current = oneOf(weighted);
  const [, makers, operation] = OPERATIONS[current];
  const args = makers.map((make) => make());
  let result;
  try {
    result = JSON.stringify(operation(...args)) ?? 'done';
  } catch (error) {
    result = /** @type {{ code: string }} */ (error).code;
  }
  lines.push(`${current} ${args.join(' ')}: ${result}`);
  // A poll phase lies between two immediates, so the watchers hear of each operation before the next.
  setImmediate(step, left - 1);
}
setImmediate(step, Number(count));
