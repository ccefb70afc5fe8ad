// Inside a microtask, further microtasks run before a tick that was queued ahead of them.
const { say } = require('../../helpers/callbacks.cjs');

Promise.resolve().then(() => {
  process.nextTick(say('tick'));
  Promise.resolve().then(say('reaction'));
  queueMicrotask(say('microtask'));
});
