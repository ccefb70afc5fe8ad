// Two requests, a few milliseconds apart, each add one to a counter in a file.
const fs = require('fs').promises;
const { fixed, file, expect } = require('../helpers/planted-bug.cjs');

const counter = file('visits', '0');
const update = async () => fs.writeFile(counter, String(Number(await fs.readFile(counter, 'utf8')) + 1));

let queue = Promise.resolve();
const visit = () => (fixed ? (queue = queue.then(update)) : update());

Promise.all([visit(), require('timers/promises').setTimeout(10).then(visit)]).then(async () => {
  expect(await fs.readFile(counter, 'utf8'), '2', 'visits');
});
