// Events, targets and signals compared, wrapped, subclassed and shown.
const { getEventListeners } = require('events');
const { inspect, isDeepStrictEqual } = require('util');

const heard = (...listeners) => {
  const target = new EventTarget();
  for (const listener of listeners) target.addEventListener('x', listener);
  return target;
};
const [first, second] = [() => {}, () => {}];
console.log('targets', [heard(), heard(first), heard(second)].map((other) => isDeepStrictEqual(heard(first), other)));
console.log('events', [new Event('a'), new Event('b')].map((other) => isDeepStrictEqual(new Event('a'), other)));
const signals = [new AbortController().signal, AbortSignal.abort(1), AbortSignal.abort(2)];
console.log('signals', signals.map((other) => isDeepStrictEqual(new AbortController().signal, other)));
console.log('reasons', signals.map((other) => isDeepStrictEqual(AbortSignal.abort(1), other)));

const target = new EventTarget();
const proxy = new Proxy(target, {});
proxy.addEventListener('x', function (event) {
  console.log(this === proxy, event.target === proxy, event.composedPath().length, event.eventPhase);
});
const event = new Event('x');
proxy.dispatchEvent(event);
console.log(event.composedPath(), event.currentTarget, getEventListeners(target, 'x').length, getEventListeners(target, 1));

class Renamed extends Event {
  get type() {
    return 'x';
  }
}
proxy.dispatchEvent(new Renamed('y'));
console.log(EventTarget.length, Event.length, Event.AT_TARGET, Object.keys(EventTarget.prototype));
console.log(inspect(new Event('z', { cancelable: true })).replace(/timeStamp: [\d.]+/, 'timeStamp').replace(/\s+/g, ' '));

process.on('uncaughtException', (error) => console.log('uncaught', error.message));
const failing = heard(
  () => null.boom,
  async () => Promise.reject(new Error('rejected')),
  () => ({ then: (_, reject) => reject(new Error('thenable')) }),
  () => ({
    get then() {
      throw new Error('getter');
    },
  }),
  { handleEvent: () => [0].map(() => JSON.parse('{')) },
  () => console.log('the last still runs'),
);
console.log(1 + Number(failing.dispatchEvent(new Event('x'))));
