// With few descriptors, plain fs fails and graceful-fs queues. Also its streams, and its patching of fs itself.
const plain = require('fs');
const { pipeline } = require('stream/promises');
const { promisify } = require('util');
const { shell } = require('../../../helpers/shell.cjs');

async function readMany(label, fs) {
  const reads = await Promise.allSettled(Array.from({ length: 300 }, () => promisify(fs.readFile)('source', 'utf8')));
  console.log(label, [...new Set(reads.map(({ value, reason }) => value ?? reason.code))].sort());
}

async function main() {
  const graceful = require('graceful-fs');
  process.chdir(require('../../../helpers/scratch.cjs').dir);
  graceful.writeFileSync('source', 'text');
  await readMany('plain', plain);
  await readMany('graceful', graceful);

  await Promise.all(Array.from({ length: 200 }, () => promisify(graceful.appendFile)('log', '.')));
  const copies = Array.from({ length: 10 }, (_, index) => `copy${index}`);
  await Promise.all(copies.map((name) => pipeline(graceful.createReadStream('log'), graceful.createWriteStream(name))));
  console.log(await promisify(graceful.readdir)('.'), graceful.statSync('copy9').size);
  graceful
    .createReadStream('missing')
    .on('error', (error) => console.log(error.message))
    .on('close', async () => {
      graceful.gracefulify(plain);
      await readMany('patched', plain);
    });
}

if (process.argv[2] === 'limited') {
  main();
} else {
  const { stdout, stderr, status } = shell('ulimit -n 64; again limited');
  console.log(stdout, stderr);
  process.exitCode = status;
}
