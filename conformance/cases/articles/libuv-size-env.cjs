// UV_THREADPOOL_SIZE sets the number of pool threads.
// env: UV_THREADPOOL_SIZE=7
const { expectSize } = require('../../helpers/barrier.cjs');

expectSize(7);
