// The three forms of an operation fail alike, for bad arguments and for failed system calls.
const fs = require('fs');
const { promisify } = require('util');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);
fs.writeFileSync('file', 'text');
fs.mkdirSync('full/inner', { recursive: true });

const calls = [
  ['readFile', 'missing'],
  ['readFile', 'full'],
  ['readFile', 'file', 'klingon'],
  ['readFile', 'a\0b'],
  ['readFile', new URL('http://localhost/')],
  ['writeFile', 'file', 5],
  ['writeFile', 'file', '', { flag: 'wx' }],
  ['open', 'file', 'q'],
  ['open', 'file', 'r', '9'],
  ['access', 'file', 8],
  ['rename', 'missing', 'other'],
  ['copyFile', 'file', 'full/inner'],
  ['copyFile', 'file', 'file', fs.constants.COPYFILE_EXCL],
  ['symlink', 'target', 'file'],
  ['mkdir', 'file/below', { recursive: true }],
  ['mkdir', 'file', { recursive: true }],
  ['rmdir', 'full'],
  ['rm', 'full'],
  ['rm', 'missing'],
  ['readdir', 'file'],
  ['chown', 'file', -2, 0],
  ['utimes', 'file', 'noon', 0],
  ['truncate', 'missing'],
];

async function describe(call) {
  try {
    return `no error: ${await call()}`;
  } catch ({ name, code, message, syscall, path, dest }) {
    return [name, code, message, syscall, path, dest].filter(Boolean).join(' | ');
  }
}

(async () => {
  for (const [name, ...args] of calls) {
    const outcomes = new Set();
    for (const form of [fs[`${name}Sync`], promisify(fs[name]), fs.promises[name]]) {
      outcomes.add(await describe(() => form(...args)));
    }
    console.log(...outcomes);
  }
})();
