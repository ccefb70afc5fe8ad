// Listeners keep their order while many are added and removed at both ends and in the middle.
const { EventEmitter, getEventListeners, setMaxListeners } = require('events');

const heard = [];
const listeners = Array.from({ length: 30 }, (_, i) => () => heard.push(i));
const emitter = new EventEmitter();
const target = new EventTarget();
setMaxListeners(0, emitter, target);
listeners.forEach((listener, i) => {
  emitter[['once', 'on', 'prependListener'][i % 3]]('x', listener).once(`event ${i}`, listener);
  target.addEventListener('x', listener, { once: i % 3 === 0, capture: i % 4 === 0 });
});
for (const i of [0, 7, 8, 29]) {
  emitter.off('x', listeners[i]).emit(`event ${i}`);
  target.removeEventListener('x', listeners[i], { capture: i === 0 });
}
for (let round = 0; round < 2; round++) {
  emitter.emit('x');
  target.dispatchEvent(new Event('x'));
  console.log(heard.splice(0).join(), emitter.eventNames().length, getEventListeners(target, 'x').length);
}
