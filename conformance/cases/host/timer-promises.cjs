// timers/promises: values, aborts and intervals.
const timers = require('timers/promises');
const { promisify } = require('util');

async function main() {
  console.log(await timers.setTimeout(1, 'timeout'), await timers.setImmediate('immediate'));
  console.log(promisify(setTimeout) === timers.setTimeout, await timers.scheduler.wait(1));
  const controller = new AbortController();
  const { signal } = controller;
  const long = timers.setTimeout(1e6, 0, { signal }).catch((error) => error.message);
  let beats = 0;
  try {
    for await (const beat of timers.setInterval(1, 'beat', { signal })) if (++beats === 2) controller.abort(beat);
  } catch (error) {
    console.log(error.name, error.code, error.cause);
  }
  console.log(await long);
  await timers.setTimeout('1').catch((error) => console.log(error.code));
  await timers.setTimeout(1, 0, { signal }).catch((error) => console.log(error.name));
}
main();
