// readFileSync needs no pool thread.
const fs = require('fs');
const { hold, observe } = require('../../helpers/barrier.cjs');
const { stat } = require('../../helpers/jobs.cjs');

observe(hold(4), { stat, readFileSync: (done) => done(null, typeof fs.readFileSync(__filename, 'utf8')) });
