// randomBytes and randomFill need a pool thread when given a callback, and none without.
const crypto = require('crypto');
const { hold, observe } = require('../../helpers/barrier.cjs');

observe(hold(4), {
  randomBytes: (done) => crypto.randomBytes(8, done),
  randomFill: (done) => crypto.randomFill(Buffer.alloc(8), done),
  'randomBytes without callback': (done) => done(null, `${crypto.randomBytes(8).length} bytes`),
});
