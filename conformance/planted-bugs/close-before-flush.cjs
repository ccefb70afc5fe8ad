// The descriptor is closed without waiting for the write.
const fs = require('fs');
const { fixed, file, expect } = require('../helpers/planted-bug.cjs');

const log = file('app.log');
const fd = fs.openSync(log, 'w');
const close = () => fs.close(fd, () => expect(fs.readFileSync(log, 'utf8'), 'bye', 'the log'));

fs.write(fd, 'bye', () => fixed && close());
if (!fixed) close();
