// An interval's next deadline counts from the start of its callback, and missed beats are dropped.
const { spin } = require('../../helpers/callbacks.cjs');

const starts = [];
const id = setInterval(() => {
  starts.push(performance.now());
  if (starts.length === 1) spin(60);
  if (starts.length === 2) spin(250);
  if (starts.length < 4) return;
  clearInterval(id);
  console.log('callback time is inside the period:', starts[1] - starts[0] < 150);
  console.log('overdue beat comes at once:', starts[2] - starts[1] < 330);
  console.log('no catch-up burst:', starts[3] - starts[2] > 90);
}, 100);
