// A stdout write callback runs on a tick.
const { say } = require('../../helpers/callbacks.cjs');

Promise.resolve().then(say('reaction'));
process.stdout.write('written\n', say('callback'));
process.nextTick(say('later tick'));
console.log('sync end');
