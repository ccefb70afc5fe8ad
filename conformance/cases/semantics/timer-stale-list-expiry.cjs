// Clearing a list's head leaves the list's old expiry, so its next timer can overtake another list.
const { say, spin } = require('../../helpers/callbacks.cjs');

const head = setTimeout(say('never'), 10);
setTimeout(say('due at 30'), 30);
spin(40);
setTimeout(say('due at 50'), 10);
clearTimeout(head);
spin(20);
