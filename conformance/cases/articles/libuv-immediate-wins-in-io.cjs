// Inside an I/O callback the immediate beats the zero timer, even once the timer is overdue.
const fs = require('fs');
const { say, spin } = require('../../helpers/callbacks.cjs');

fs.readFile(__filename, () => {
  setTimeout(say('timeout'), 0);
  setImmediate(say('immediate'));
  spin(5);
});
