// Streams see each change to `emit`, wherever on their prototype chain it is made.
const EventEmitter = require('events');
const { Readable } = require('stream');

class Source extends Readable {}
const source = new Source({ read() {} });
const { emit } = EventEmitter.prototype;
const spy = (place) =>
  function (event, ...args) {
    console.log(place, event);
    return emit.call(this, event, ...args);
  };
const poke = () => source.resume().pause();

source.on('pause', () => console.log('paused'));
poke();
for (const [place, holder] of Object.entries({ readable: Readable.prototype, subclass: Source.prototype, source })) {
  holder.emit = spy(place);
  poke();
}
delete source.emit;
poke();
Object.defineProperty(Source.prototype, 'emit', { get: () => spy('getter'), configurable: true });
poke();
Object.setPrototypeOf(source, new Proxy(Readable.prototype, { get: (target, key, self) => (key === 'emit' ? spy('proxy') : Reflect.get(target, key, self)) }));
poke();
