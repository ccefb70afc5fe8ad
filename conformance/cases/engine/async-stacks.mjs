// A stack goes on through the functions that await the one in which the error was made.
import { readFile } from 'node:fs/promises';

function show(label, error) {
  const own = error.stack.split('\n').filter((line) => /async-stacks|Promise\.all/.test(line));
  console.log(label, own.map((line) => line.trim().replace(/file:.*\.mjs/, '')));
}
async function report(label, action) {
  try {
    await action();
  } catch (error) {
    show(label, error);
  }
}

async function fail() {
  await new Promise(setImmediate);
  throw new Error('late');
}
async function middle() {
  return await fail();
}
class Service {
  async start() {
    await middle().then((value) => value);
  }
}
async function misspelt() {
  await null;
  await fail.misspelt();
}
async function* numbers() {
  await fail();
  yield 1;
}

await report('chain', () => new Service().start());
await report('returned', async () => { await (async () => middle())(); });
await report('all', async () => { await Promise.all([0, middle()]); });
await report('raised by the engine', async () => { await misspelt(); });
await report('generator', async () => { await numbers().next(); });
await report('file', async () => { await readFile(new URL('missing.json', import.meta.url)); });
await report('two waiters', async () => {
  const shared = fail();
  shared.catch(() => {});
  await shared;
});
