// Set-up is queued as a zero timer, in the belief that it precedes an immediate.
const { fixed, expect } = require('../helpers/planted-bug.cjs');

let ready = false;
console.log('starting');
(fixed ? setImmediate : setTimeout)(() => { ready = true; });
setImmediate(() => expect(ready, true, 'ready'));
