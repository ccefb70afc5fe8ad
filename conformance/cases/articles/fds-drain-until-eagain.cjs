// A non-blocking descriptor gives what it has and then fails with EAGAIN instead of waiting.
const fs = require('fs');
const { makeFifo } = require('../../helpers/scratch.cjs');

const fd = fs.openSync(makeFifo(), fs.constants.O_RDWR | fs.constants.O_NONBLOCK);
fs.writeSync(fd, 'aaaabbbbcc');
const frame = Buffer.alloc(4);
try {
  for (;;) console.log('frame', frame.toString('utf8', 0, fs.readSync(fd, frame)));
} catch (err) {
  console.log('stopped on', err.code);
}
