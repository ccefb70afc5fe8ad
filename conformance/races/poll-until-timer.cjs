// Time passes while immediates chain, so the search ends.
const { note, seen } = require('../helpers/order.cjs');

setTimeout(note('timer'), 2);
(function poll() { if (seen.length) seen.push('stopped'); else setImmediate(poll); })();
