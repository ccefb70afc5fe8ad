// Assigning the size after the first pool job changes nothing.
const { expectSize } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');

stat(() => {
  process.env.UV_THREADPOOL_SIZE = '8';
  expectSize(4);
});
