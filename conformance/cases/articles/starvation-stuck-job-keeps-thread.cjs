// Stuck jobs keep their threads, and freeing just one of them is enough to move the queue.
const { hold, observe } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');

const releaseThree = hold(3);
observe(hold(1), { stat }).then(() => {
  console.log('releasing the other three only now');
  releaseThree();
});
