// A million timers can be pending at once. Those that are not cleared fire, each duration in the order of its start.
const COUNT = 1_000_000;
const DURATIONS = 4;

const latest = Array(DURATIONS).fill(-1);
let fired = 0;
let misplaced = 0;

function fire(index) {
  fired++;
  if (index < latest[index % DURATIONS]) misplaced++;
  latest[index % DURATIONS] = index;
}

const doomed = [];
for (let index = 0; index < COUNT; index++) {
  const timer = setTimeout(fire, 1 + (index % DURATIONS), index);
  if (index % 10 === 0) doomed.push(timer);
}
doomed.forEach(clearTimeout);
process.on('exit', () => console.log({ fired, misplaced, latest }));
