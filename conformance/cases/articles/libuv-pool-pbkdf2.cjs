// crypto.pbkdf2 needs a pool thread.
const crypto = require('crypto');
const { hold, observe } = require('../../helpers/barrier.cjs');

observe(hold(4), {
  pbkdf2: (done) => crypto.pbkdf2('key', 'salt', 1, 8, 'sha256', (err, out) => done(err, out.toString('hex'))),
});
