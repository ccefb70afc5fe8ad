// env: UV_THREADPOOL_SIZE=1
// With one thread, a chain of stats takes turns with any other call, and so counts that call's trips.
const fs = require('fs');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);
fs.writeFileSync('small', 'text');
fs.writeFileSync('empty', '');
const large = Buffer.alloc(1200 * 1024);
fs.writeFileSync('large', large);

fs.mkdirSync('tree/a/deep', { recursive: true });
for (const name of ['a/x', 'a/deep/y', 'b', 'c']) fs.writeFileSync(`tree/${name}`, name);
fs.symlinkSync('b', 'tree/link');
const recursive = true;

function countTrips(start) {
  return new Promise((resolve) => {
    let isDone = false;
    const count = (trips) => fs.stat('.', () => (isDone ? resolve(trips) : count(trips + 1)));
    start(() => (isDone = true));
    count(1);
  });
}

const calls = {
  stat: (done) => fs.stat('small', done),
  readFile: (done) => fs.readFile('small', done),
  'readFile, empty': (done) => fs.readFile('empty', done),
  'readFile, large': (done) => fs.readFile('large', done),
  'readFile, missing': (done) => fs.readFile('missing', done),
  'readFile, directory': (done) => fs.readFile('.', done),
  'promises.readFile': (done) => fs.promises.readFile('small').then(done),
  writeFile: (done) => fs.writeFile('out', large, done),
  'writeFile, empty': (done) => fs.writeFile('out', '', done),
  'writeFile, flushed': (done) => fs.writeFile('out', 'text', { flush: true }, done),
  'promises.writeFile': (done) => fs.promises.writeFile('out', large).then(done),
  'promises.writeFile, empty': (done) => fs.promises.writeFile('out', '').then(done),
  appendFile: (done) => fs.appendFile('out', 'text', done),
  truncate: (done) => fs.truncate('out', 1, done),
  'mkdir, two missing': (done) => fs.mkdir('a/b', { recursive: true }, done),
  'mkdir, none missing': (done) => fs.mkdir('a/b', { recursive: true }, done),
  'realpath of /': (done) => fs.realpath('/', done),
  'realpath.native': (done) => fs.realpath.native('a/b', done),
  'rm, a file': (done) => fs.rm('out', done),
  'rm, an empty directory': (done) => fs.rm('a/b', { recursive: true }, done),
  'readdir, a tree': (done) => fs.readdir('tree', { recursive }, done),
  'opendir, a tree': (done) => fs.promises.opendir('tree', { recursive }).then(Array.fromAsync).then(done),
  'cp, a file': (done) => fs.cp('small', 'new/folder/small', done),
  'cp, a tree': (done) => fs.cp('tree', 'copy', { recursive }, done),
  'cp, over a tree, with times': (done) => fs.cp('tree', 'copy', { recursive, preserveTimestamps: true }, done),
  'rm, a tree': (done) => fs.rm('tree', { recursive }, done),
  'read stream': (done) => fs.createReadStream('small').resume().on('close', done),
  'write stream': (done) => fs.createWriteStream('out').end('text').on('close', done),
};

(async () => {
  for (const [name, start] of Object.entries(calls)) console.log(name, await countTrips(start));
})();
