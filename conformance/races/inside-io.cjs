// Nothing queued from an I/O callback here can race.
const fs = require('fs');
const { note } = require('../helpers/order.cjs');

fs.stat(__filename, () => {
  setTimeout(note('timer'), 0);
  setImmediate(note('immediate'));
  Promise.resolve().then(note('promise'));
  process.nextTick(note('tick'));
});
