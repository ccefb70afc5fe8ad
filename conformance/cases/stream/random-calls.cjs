// Random calls on a few streams, with hooks that answer at random times, come out in Node's order.
const { runSeeds } = require('./helpers/random-program.cjs');

runSeeds(60, (program, round) => {
  if (round === 0) {
    for (let left = program.below(3); left >= 0; left--) {
      program.make(program.pick(['Readable', 'Writable', 'Duplex', 'Transform']));
    }
  }
  for (let left = program.below(5); left > 0; left--) program.act();
});
