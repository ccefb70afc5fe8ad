// Reading and writing parts of a file, in each way that the arguments can be given.
const fs = require('fs');
const { promisify } = require('util');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);
const fd = fs.openSync('file', 'w+');
console.log(fs.writeSync(fd, 'héllo'), fs.writeSync(fd, '2121', null, 'hex'));
console.log(fs.writeSync(fd, Buffer.from('abcdef'), { offset: 1, length: 2, position: 8 }));
console.log(fs.writevSync(fd, [Buffer.from('x'), new Uint16Array([0x7a79])], 10));
console.log(fs.readFileSync('file', 'utf8'));

const target = Buffer.alloc(6, '.');
console.log(fs.readSync(fd, target, 1, 2, 8n), `${target}`);
console.log(fs.readSync(fd, target, { position: 11 }), `${target}`);
const parts = [Buffer.alloc(1), Buffer.alloc(2)];
console.log(fs.readvSync(fd, parts, 0), parts);

(async () => {
  console.log(await promisify(fs.read)(fd, { buffer: Buffer.alloc(2), position: 0 }));
  fs.read(fd, target, 0, 0, null, (error, count) => console.log('an empty read needs no trip', error, count));
  process.nextTick(() => console.log('tick'));
  await promisify(fs.ftruncate)(fd, 3);
  fs.closeSync(fd);

  const handle = await fs.promises.open('file', 'a+');
  await handle.appendFile(['one ', Buffer.from('two')]);
  await fs.promises.writeFile(handle, '!');
  const pending = handle.read(Buffer.alloc(4), { position: 3 });
  const closing = handle.close();
  console.log('close waits for the read:', handle.fd !== -1, await pending, await closing, handle.fd);
  await handle.stat().catch(({ code, syscall }) => console.log(code, syscall));
  console.log(fs.readFileSync('file', 'utf8'));
})();
