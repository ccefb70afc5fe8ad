// The extra methods in their promise, callback and sync forms, in a scratch folder.
const fs = require('fs-extra');
const { dir } = require('../../../helpers/scratch.cjs');

process.chdir(dir);

function showTree(label) {
  const names = fs.readdirSync('.', { recursive: true }).sort();
  console.log(
    label,
    names.map((name) => `${name} ${fs.lstatSync(name).mode.toString(8)}`),
  );
}

const forms = {
  promise: (name, ...args) => fs[name](...args),
  sync: async (name, ...args) => fs[`${name}Sync`](...args),
  callback: (name, ...args) =>
    new Promise((resolve, reject) => {
      fs[name](...args, (error, value) => (error ? reject(error) : resolve(value)));
    }),
};

async function exercise(call) {
  const refused = (...args) => call(...args).catch((error) => console.log(args[0], error.code, error.message));
  await call('outputFile', 'a/b/text', 'héllo');
  await call('outputJson', 'a/data.json', { list: [1, 2] }, { spaces: 2 });
  await call('ensureDir', 'a/private', 0o700);
  await call('ensureFile', 'a/c/empty');
  await call('ensureLink', 'a/b/text', 'a/hard');
  await call('ensureSymlink', 'a/b/text', 'a/links/soft');
  await call('utimes', 'a/b/text', 1000, 2000);
  await call('copy', 'a', 'copy', { preserveTimestamps: true, filter: (source) => !source.endsWith('empty') });
  await call('move', 'copy/b', 'moved/b');
  showTree('made');
  console.log(await call('readJson', 'copy/data.json'), (await call('stat', 'moved/b/text')).mtime);
  console.log(await call('pathExists', 'copy/b'), await call('readFile', 'a/links/soft', 'utf8'));

  await refused('copy', 'a', 'a/b/inside');
  await refused('move', 'a/hard', 'a/data.json');
  await refused('readJson', 'a/hard');
  await refused('ensureFile', 'a/hard/below');
  await refused('copy', 'missing', 'anywhere');

  await call('emptyDir', 'a');
  for (const name of ['copy', 'moved', 'missing']) await call('remove', name);
  showTree('removed');
}

(async () => {
  for (const [name, call] of Object.entries(forms)) {
    console.log(name);
    await exercise(call);
  }
})();
