// Assigning the size to process.env works as long as the pool has not started.
const { expectSize } = require('../../helpers/barrier.cjs');

process.env.UV_THREADPOOL_SIZE = '2';
expectSize(2);
