// A heavy job may be later than the slack for I/O, and a fast machine may still win.
const { note } = require('../helpers/order.cjs');

require('crypto').pbkdf2('p', 's', 300000, 32, 'sha512', note('hash'));
setTimeout(note('timer'), 100);
