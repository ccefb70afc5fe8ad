// A stream's events go through whichever `emit` it has at that moment, wherever on its prototype chain that is.
const { Readable, Stream } = require('stream');

class Middle extends Readable {}
class Leaf extends Middle {}
const stream = new Leaf({ read() {} });
const original = stream.emit;
const spy = (label) => function (...args) {
  console.log(label, args[0]);
  return original.apply(this, args);
};

function pauseAfter(change) {
  change();
  stream.readableFlowing = null;
  stream.pause();
}

stream.on('pause', () => console.log('heard'));
pauseAfter(() => {});
pauseAfter(() => (Stream.prototype.emit = spy('added above')));
pauseAfter(() => (Stream.prototype.emit = spy('overwritten')));
pauseAfter(() => Object.defineProperty(Middle.prototype, 'emit', { get: () => spy('getter'), configurable: true }));
pauseAfter(() => delete Middle.prototype.emit);
pauseAfter(() => delete Stream.prototype.emit);
const get = (target, key, receiver) => (key === 'emit' ? spy('proxy') : Reflect.get(target, key, receiver));
pauseAfter(() => Object.setPrototypeOf(Leaf.prototype, new Proxy(Middle.prototype, { get })));
pauseAfter(() => (stream.emit = spy('own')));
