// crypto.scrypt needs a pool thread.
const crypto = require('crypto');
const { hold, observe } = require('../../helpers/barrier.cjs');

observe(hold(4), {
  scrypt: (done) => crypto.scrypt('key', 'salt', 8, { N: 16 }, (err, out) => done(err, out.toString('hex'))),
});
