// Behind a limiter of two, even 36 stuck jobs leave threads free; without it they do not.
const fs = require('fs');
const { hold, observe } = require('../../helpers/barrier.cjs');
const { limiter } = require('../../helpers/jobs.cjs');
const { makeFifo } = require('../../helpers/scratch.cjs');

(async () => {
  const read = (done) => fs.readFile(__filename, done);
  const fifo = makeFifo();
  const submit = limiter(2);
  for (let i = 0; i < 36; i++) submit((done) => fs.open(fifo, 'r', done), () => {});
  await observe(() => fs.openSync(fifo, 'r+'), { 'read, limited': read }, ['read, limited']);
  await observe(hold(36), { 'read, unlimited': read });
})();
