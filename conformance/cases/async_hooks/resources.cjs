// Each kind of resource is announced, entered, left and destroyed, with the resource that made it as its trigger.
const { AsyncResource, createHook, executionAsyncId, triggerAsyncId } = require('node:async_hooks');
const fs = require('node:fs');

const WATCHED = ['TickObject', 'Microtask', 'Timeout', 'Immediate', 'FSREQCALLBACK', 'Own'];
const resources = new Map();
const note = (moment) => (id) => resources.get(id)?.moments.push(moment);
createHook({
  init(id, type, trigger) {
    if (WATCHED.includes(type)) resources.set(id, { type, trigger, moments: [] });
  },
  before: note('before'),
  after: note('after'),
  destroy: note('destroy'),
}).enable();

const STEPS = [
  process.nextTick,
  (next) => setTimeout(next, 1),
  (next) => fs.access(__filename, next),
  setImmediate,
  (next) => {
    clearTimeout(setTimeout(() => {}, 1));
    const own = new AsyncResource('Own');
    own.runInAsyncScope(next);
    own.emitDestroy();
  },
];
let agrees = true;
(function step(index) {
  if (index > 0) agrees &&= resources.get(executionAsyncId()).trigger === triggerAsyncId();
  STEPS[index]?.(() => step(index + 1));
})(0);

process.on('exit', () => {
  const lines = [...resources.values()].map(({ type, trigger, moments }) => {
    return `${type} from ${resources.get(trigger)?.type}: ${moments.filter((moment) => moment !== 'destroy')}`;
  });
  const destroyed = [...resources.values()].slice(0, 3).every(({ moments }) => moments.at(-1) === 'destroy');
  fs.writeSync(1, `${lines.join('\n')}\n${agrees} ${destroyed}\n`);
});
