// The third job needs a free thread, so it never finishes first.
// env: UV_THREADPOOL_SIZE=2
const fs = require('fs');
const { note } = require('../helpers/order.cjs');

for (const label of ['a', 'b', 'c']) fs.stat(__filename, note(label));
