// A full disk and a file size limit fail every form of writing, and keep what was acknowledged. Needs /dev/full.
const fs = require('fs');
const { pipeline } = require('stream/promises');
const { promisify } = require('util');
const { shell } = require('../../helpers/shell.cjs');

const DATA = Buffer.alloc(5000, 'x');

async function withHandle(path, use) {
  await using handle = await fs.promises.open(path, 'w');
  return await use(handle);
}

const writers = {
  writeFileSync: async (path) => fs.writeFileSync(path, DATA),
  appendFileSync: async (path) => fs.appendFileSync(path, DATA.toString()),
  writeFile: (path) => promisify(fs.writeFile)(path, DATA),
  'promises.writeFile': (path) => fs.promises.writeFile(path, [DATA, DATA]),
  writeSync: (path) => withHandle(path, ({ fd }) => fs.writeSync(fd, DATA)),
  write: (path) => withHandle(path, async (handle) => (await handle.write(DATA)).bytesWritten),
  writev: (path) => withHandle(path, async (handle) => (await handle.writev([DATA, DATA])).bytesWritten),
  stream: (path) => pipeline([DATA, DATA], fs.createWriteStream(path)),
};

const outcomeOf = (promise) => promise.catch((error) => `${error.syscall}: ${error.message}`);
const countDescriptors = () => fs.readdirSync('/proc/self/fd').length;

async function fillDisk() {
  await fs.promises.stat('.');
  const before = countDescriptors();
  for (const [name, write] of Object.entries(writers)) console.log(name, await outcomeOf(write('/dev/full')));
  console.log('leaked', countDescriptors() - before);
  console.log(shell('ulimit -f 2; again limited').stdout);
}

async function passLimit() {
  process.chdir(require('../../helpers/scratch.cjs').dir);
  for (const [name, write] of Object.entries(writers))
    console.log(name, await outcomeOf(write(name)), fs.statSync(name).size);
  console.log(await outcomeOf(fs.promises.truncate('stream', DATA.length)));
  console.log(
    await outcomeOf(fs.promises.copyFile(__filename, 'copy').catch((error) => error.code)),
    fs.existsSync('copy'),
  );
}

if (process.argv[2] === 'limited') passLimit();
else fillDisk();
