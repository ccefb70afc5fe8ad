// Stuck lookups take exactly two of four threads: one more parked leaves room, two more do not.
const { hold, observe, parkLookups } = require('../../helpers/barrier.cjs');
const { lookup, stat } = require('../../helpers/jobs.cjs');

const releases = [parkLookups()];
let statRan;
const firstStat = new Promise((resolve) => { statRan = resolve; });
observe(() => releases.forEach((release) => release()), {
  lookup1: lookup, lookup2: lookup, lookup3: lookup, lookup4: lookup,
  'stat, 1 more parked': (done) => setTimeout(() => {
    releases.push(hold(1));
    stat((err) => { done(err); statRan(); });
  }, 30),
  'stat, 2 more parked': (done) => firstStat.then(() => {
    releases.push(hold(1));
    stat(done);
  }),
}, ['stat, 1 more parked']);
