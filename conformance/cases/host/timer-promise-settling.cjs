// An aborted wait takes some microtasks to reject, which shows against a chain of promises.
const timers = require('timers/promises');

const controller = new AbortController();
let count = 0;
timers.setTimeout(1e6, 0, { signal: controller.signal }).catch(() => console.log('timeout after', count));
timers.setImmediate(0, { signal: controller.signal }).catch(() => console.log('immediate after', count));
timers.setTimeout(1, 0, { signal: AbortSignal.abort() }).catch(() => console.log('aborted at once after', count));
controller.abort();
(function chain() {
  if (++count < 12) queueMicrotask(chain);
})();
