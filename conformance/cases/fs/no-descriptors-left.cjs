// With no descriptor left, each call that needs one fails with EMFILE, and works again once some are free.
const fs = require('fs');
const { promisify } = require('util');
const { shell } = require('../../helpers/shell.cjs');

const calls = {
  readFileSync: async () => fs.readFileSync('tree/file'),
  readFile: () => promisify(fs.readFile)('tree/file'),
  writeFile: () => fs.promises.writeFile('written', 'text'),
  copyFile: () => fs.promises.copyFile('tree/file', 'copy'),
  readdir: () => fs.promises.readdir('tree'),
  opendir: async () => (await fs.promises.opendir('tree')).close(),
  stream: () => fs.createReadStream('tree/file').toArray(),
  stat: () => fs.promises.stat('tree'),
  rm: () => fs.promises.rm('tree', { recursive: true }),
};

async function tryAll(show) {
  for (const [name, call] of Object.entries(calls))
    show(
      name,
      await call().then(
        () => 'works',
        (error) => error.message,
      ),
    );
}

function makeTree() {
  fs.mkdirSync('tree');
  fs.writeFileSync('tree/file', 'text');
}

async function main() {
  process.chdir(require('../../helpers/scratch.cjs').dir);
  // A debug build needs a descriptor to load a built-in module.
  makeTree();
  await tryAll(() => {});
  await fs.createReadStream('missing').toArray().catch(() => {});
  makeTree();
  console.log('none left');
  const held = [];
  try {
    for (;;) held.push(fs.openSync('tree/file'));
  } catch (error) {
    console.log(error.message);
  }
  await tryAll(console.log);
  console.log('some free');
  for (const fd of held) fs.closeSync(fd);
  await tryAll(console.log);
}

if (process.argv[2] === 'limited') main();
else console.log(shell('ulimit -n 64; again limited').stdout);
