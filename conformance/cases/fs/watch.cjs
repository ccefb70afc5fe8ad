const fs = require('fs');
const { on, once } = require('events');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);

(async () => {
  const watcher = fs.watch('.');
  // It shares the kernel's watch with the first, which must outlive it.
  fs.watch('.').close();
  fs.writeFileSync('file', 'text');
  fs.renameSync('file', 'last');
  for await (const [type, name] of on(watcher, 'change')) {
    console.log(type, name);
    if (name === 'last') break;
  }
  watcher.close();
  await once(watcher, 'close');

  const deep = fs.watch('.', { recursive: true });
  fs.mkdirSync('a/b', { recursive: true });
  fs.writeFileSync('a/b/c', '');
  for await (const [type, name] of on(deep, 'change')) {
    if (name !== 'a/b/c') continue;
    console.log(type, name);
    break;
  }
  deep.close();

  fs.watchFile('later', { interval: 1 }, (current, previous) => {
    console.log('watchFile', previous.size, current.size);
    if (current.ino === 0) fs.renameSync('last', 'later');
    else fs.unwatchFile('later');
  });
  fs.watch('.', { persistent: false });
})();
