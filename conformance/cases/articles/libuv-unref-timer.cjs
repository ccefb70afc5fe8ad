// An unreferenced timer fires while something else holds the loop, but never holds it itself.
const { say } = require('../../helpers/callbacks.cjs');

setInterval(say('never'), 2000).unref();
setTimeout(say('unreferenced timeout'), 5).unref();
setTimeout(say('referenced timeout'), 30);
process.on('exit', say('exit'));
