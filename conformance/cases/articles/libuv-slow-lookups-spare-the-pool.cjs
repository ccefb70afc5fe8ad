// Five stuck lookups do not stop file I/O, because lookups may take only half the pool.
const { observe, parkLookups } = require('../../helpers/barrier.cjs');
const { lookup, stat } = require('../../helpers/jobs.cjs');

observe(parkLookups(), {
  lookup1: lookup, lookup2: lookup, lookup3: lookup, lookup4: lookup, lookup5: lookup,
  stat: (done) => setTimeout(stat, 30, done),
}, ['stat']);
