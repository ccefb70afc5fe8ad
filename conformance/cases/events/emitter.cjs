const EventEmitter = require('events');

function Old() {
  EventEmitter.call(this);
}
Old.prototype = new EventEmitter();
const [one, other] = [new Old(), new Old()];
one.on('x', () => {});
console.log('tables are not shared:', one.listenerCount('x'), other.listenerCount('x'));

const emitter = new (class extends EventEmitter {})();
emitter.on('removeListener', (event, listener) => console.log('removed', event, listener.name));
emitter.on('newListener', (event, listener) => console.log('adding', event, listener.name));
const late = () => console.log('late');
const second = () => console.log('second still runs');
emitter.on('x', second).prependOnceListener('x', function first(...args) {
  console.log('first', this === emitter, args);
  emitter.off('x', second).on('x', late);
});
console.log(emitter.rawListeners('x').map((listener) => listener.listener?.name), emitter._eventsCount);
console.log(emitter.emit('x', 1, 2), emitter.emit('y'), emitter.eventNames());
emitter.removeAllListeners();

const mixin = Object.assign(() => {}, EventEmitter.prototype);
mixin.on('x', () => console.log('a function that never ran the constructor')).emit('x');

for (const reason of [new RangeError('own'), { code: 7 }]) {
  try {
    new EventEmitter().on(EventEmitter.errorMonitor, () => console.log('monitored')).emit('error', reason);
  } catch (error) {
    console.log(error.code, error.message);
  }
}

process.removeAllListeners('warning').on('warning', (warning) => console.log(warning.name, warning.count));
const leaky = new EventEmitter().setMaxListeners(1);
for (let count = 0; count < 4; count++) leaky.on('x', late);

const capturing = new EventEmitter({ captureRejections: true });
capturing.on('x', async () => Promise.reject(new Error('rejected'))).on('error', (error) => console.log(error.message));
capturing.emit('x');
