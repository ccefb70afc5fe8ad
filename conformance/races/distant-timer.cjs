// A second is beyond the default slack, so this is not reported as a race.
const fs = require('fs');
const { note } = require('../helpers/order.cjs');

setTimeout(note('timer'), 1000);
fs.stat(__filename, note('stat'));
