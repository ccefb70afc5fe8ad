const { mock } = require('node:test');
const promises = require('node:timers/promises');
const { attempt } = require('../../helpers/attempt.cjs');

const { timers } = mock;
const realSetTimeout = setTimeout;
attempt(() => timers.tick());
attempt(() => timers.enable({ apis: ['fetch'] }));

timers.enable({ now: 1000 });
attempt(() => timers.enable());
setTimeout(console.log, 30, 'thirty');
clearTimeout(setTimeout(console.log, 5, 'never'));
let beats = 0;
const interval = setInterval(() => ++beats === 2 && clearInterval(interval), 10);
setImmediate(console.log, 'immediate');
setTimeout(console.log, 500, 'last');
timers.tick(30);
console.log(beats, Date.now(), new Date().toISOString(), new Date(5).getTime());
timers.runAll();
console.log(Date.now());

(async () => {
  const controller = new AbortController();
  const waits = [promises.setTimeout(10, 'waited'), promises.setTimeout(10, 'never', controller)];
  controller.abort();
  timers.tick(10);
  console.log((await Promise.allSettled(waits)).map(({ value, reason }) => value ?? reason.name));
  mock.reset();
  console.log(setTimeout === realSetTimeout, Date.now() > 1e12);
})();
