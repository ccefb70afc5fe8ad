// The report is read back after a pause that is usually long enough.
const fs = require('fs');
const { fixed, file, expect } = require('../helpers/planted-bug.cjs');

const report = file('report', 'old');
const check = () => expect(fs.readFileSync(report, 'utf8'), 'new', 'the report');

fs.writeFile(report, 'new', () => fixed && check());
if (!fixed) setTimeout(check, 15);
