// Callback, promise and stream forms of fs all need a pool thread.
const fs = require('fs');
const path = require('path');
const { hold, observe } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');
const { dir } = require('../../helpers/scratch.cjs');

observe(hold(4), {
  stat,
  readFile: (done) => fs.readFile(__filename, done),
  writeFile: (done) => fs.writeFile(path.join(dir, 'out'), 'x', done),
  readdir: (done) => fs.readdir(dir, done),
  'promises.readFile': (done) => fs.promises.readFile(__filename).then(() => done(), done),
  createReadStream: (done) => fs.createReadStream(__filename).on('end', done).resume(),
});
