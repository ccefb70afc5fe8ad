// A pool size of zero gives one thread.
// env: UV_THREADPOOL_SIZE=0
const { expectSize } = require('../../helpers/barrier.cjs');

expectSize(1);
