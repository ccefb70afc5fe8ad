// `cpSync` words its refusals otherwise than `cp`, and passes over a pipe below the top.
const fs = require('fs');
const { dir, makeFifo } = require('../../helpers/scratch.cjs');

const home = process.cwd();
process.chdir(dir);
for (const name of ['tree', 'other']) fs.mkdirSync(name);
fs.writeFileSync('file', '');
fs.renameSync(makeFifo(), 'tree/pipe');
const recursive = true;
const calls = [
  ['file', 'file'],
  ['tree', 'new'],
  ['tree', 'tree/inner', { recursive }],
  ['tree', 'file', { recursive }],
  ['file', 'other'],
  ['tree/pipe', 'new'],
  ['tree', 'other', { recursive, force: false, errorOnExist: true }],
  ['tree', 'other', { recursive }],
];
(async () => {
  const show = (error) => console.log(error.name, error.code, error.message);
  for (const call of calls) {
    await Promise.try(() => fs.cpSync(...call)).catch(show);
    await fs.promises.cp(...call).catch(show);
  }
  process.chdir(home);
})();
