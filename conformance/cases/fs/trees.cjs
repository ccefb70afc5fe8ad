// Listing, copying and removing whole trees.
const fs = require('fs');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);
console.log(fs.mkdirSync('tree/a/deep', { recursive: true }), fs.mkdirSync('tree/b', { recursive: true }));
for (const name of ['a/deep/x.js', 'b/y.txt', 'top.js']) fs.writeFileSync(`tree/${name}`, name);
fs.symlinkSync('top.js', 'tree/link');
fs.mkdirSync('kept');
fs.writeFileSync('kept/safe', '');

(async () => {
  console.log(fs.readdirSync('tree', { recursive: true }).join());
  console.log((await fs.promises.readdir('tree', { recursive: true })).join());
  const opened = await Array.fromAsync(await fs.promises.opendir('tree', { recursive: true, bufferSize: 2 }));
  console.log(
    opened
      .map(({ parentPath, name }) => `${parentPath}/${name}`)
      .sort()
      .join(),
  );

  await fs.promises.cp('tree', 'copy', {
    recursive: true,
    verbatimSymlinks: true,
    filter: async (path) => path !== 'tree/b',
  });
  console.log(fs.readdirSync('copy', { recursive: true }).join(), fs.readlinkSync('copy/link'));
  await fs.promises.cp('tree', 'tree/a/again', { recursive: true }).catch((error) => console.log(error.message));
  fs.utimesSync('tree/a/deep', 1, 2);
  await fs.promises.cp('tree/a', 'copy/dated', { recursive: true, preserveTimestamps: true });
  fs.cpSync('tree/a', 'copy/dated-sync', { recursive: true, preserveTimestamps: true });
  for (const name of ['dated', 'dated-sync']) console.log(name, fs.statSync(`copy/${name}/deep`).mtimeMs === 2000);
  fs.copyFileSync('tree/top.js', 'tree/link');
  console.log('copying a file onto itself keeps', fs.readFileSync('tree/top.js', 'utf8'));

  fs.symlinkSync('../kept', 'copy/way-out');
  await fs.promises.rm('copy', { recursive: true });
  fs.rmSync('tree', { recursive: true });
  console.log(fs.readdirSync('.', { recursive: true }));
})();
