// Signals that arrive while a write is blocked on a named pipe lose none of its bytes and fail no call.
const { spawn } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const { finished } = require('stream/promises');

const DATA = Buffer.alloc(1 << 20, 'seven..');

const writers = {
  writeFileSync: (path) => fs.writeFileSync(path, DATA),
  writeFile: (path) => fs.promises.writeFile(path, DATA),
  stream: (path) => finished(fs.createWriteStream(path).end(DATA)),
};

async function write(name, path) {
  const signalled = once(process, 'SIGUSR2');
  process.on('SIGUSR2', () => {});
  // Input keeps this process alive until the signal has been delivered.
  process.stdin.resume();
  await writers[name](path);
  await signalled;
  process.stdin.destroy();
}

/** The pipe holds far less than the data, so the writer is in the middle of its call for the first half. */
async function interrupt(name) {
  const fifo = require('../../helpers/scratch.cjs').makeFifo();
  const child = spawn(process.execPath, [__filename, name, fifo], { stdio: ['pipe', 'inherit', 'inherit'] });
  const exited = once(child, 'exit');
  let received = Buffer.alloc(0);
  for await (const chunk of fs.createReadStream(fifo)) {
    received = Buffer.concat([received, chunk]);
    if (received.length < DATA.length / 2) child.kill('SIGUSR2');
  }
  console.log(name, received.equals(DATA), await exited);
}

(async () => {
  if (process.argv.length > 2) return write(...process.argv.slice(2));
  for (const name of Object.keys(writers)) await interrupt(name);
})();
