// Event targets whose listeners change during a dispatch, and targets that are wrapped.
const { getEventListeners, once } = require('node:events');
const { attempt } = require('../../helpers/attempt.cjs');

function heard(setUp) {
  const target = new EventTarget();
  const log = [];
  setUp(target, (name) => () => log.push(name));
  target.dispatchEvent(new Event('x'));
  return log;
}

console.log(heard((target, note) => target.addEventListener('x', () => target.addEventListener('x', note('late')))));
console.log(heard((target, note) => {
  const removed = note('removed');
  target.addEventListener('x', () => {
    target.addEventListener('x', note('late'));
    target.removeEventListener('x', removed);
  }, { once: true });
  target.addEventListener('x', removed);
  target.addEventListener('x', note('kept'));
}));
console.log(heard((target, note) => new Proxy(target, {}).addEventListener('x', note('through a proxy'))));

// A handler property keeps its place while it is null.
const { signal } = new AbortController();
signal.onabort = () => {};
signal.addEventListener('abort', () => console.log('listener'));
signal.onabort = null;
console.log(getEventListeners(signal, 'abort').length);
signal.onabort = () => console.log('handler');
signal.dispatchEvent(new Event('abort'));

console.log(new Proxy(AbortSignal.abort('why'), {}).reason);
attempt(() => AbortSignal.any([{ aborted: true }]));
attempt(() => new EventTarget().addEventListener(Symbol('x'), () => {}));
attempt(() => new Event('x', []));

const stopped = new EventTarget();
stopped.addEventListener('x', (event) => event.stopImmediatePropagation());
once(stopped, 'x').then(([event]) => console.log('once heard', event.type));
stopped.dispatchEvent(new Event('x'));
