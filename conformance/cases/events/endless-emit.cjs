// Events that lead to themselves overflow the stack catchably, with or without JavaScript in the cycle.
const EventEmitter = require('events');

const emitter = new EventEmitter();
emitter.on('script', () => emitter.emit('script')).on('native', emitter.emit.bind(emitter, 'native'));
for (const event of ['script', 'native']) {
  try {
    emitter.emit(event);
  } catch (error) {
    console.log(event, error.name, error.message);
  }
}
console.log(emitter.on('after', () => {}).emit('after'));
