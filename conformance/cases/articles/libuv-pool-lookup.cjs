// dns.lookup needs a pool thread for a name, and none for an IP literal.
const dns = require('dns');
const { hold, observe } = require('../../helpers/barrier.cjs');

observe(hold(4), {
  name: (done) => dns.lookup('localhost', (err) => done(err)),
  literal: (done) => dns.lookup('127.0.0.1', done),
}, ['literal']);
