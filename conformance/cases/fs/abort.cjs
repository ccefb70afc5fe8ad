const fs = require('fs');
const { getEventListeners } = require('events');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);
fs.readFile(__filename, { signal: AbortSignal.abort('early') }, (error) => console.log(error.name, error.cause));
console.log('after the call');

(async () => {
  const controller = new AbortController();
  const { signal } = controller;
  await fs.promises.readFile(__filename, { signal });
  console.log('listeners left:', getEventListeners(signal, 'abort').length);
  const writing = fs.promises.writeFile('file', 'text', { signal });
  controller.abort('late');
  await writing.catch((error) => console.log(error.code, error.cause, fs.statSync('file').size));
})();
