// The pool has four threads by default.
const { expectSize } = require('../../helpers/barrier.cjs');

expectSize(4);
