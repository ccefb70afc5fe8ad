const EventEmitter = require('node:events');

function Skipper() {}
Object.setPrototypeOf(Skipper.prototype, EventEmitter.prototype);

const before = new EventEmitter();
EventEmitter.captureRejections = true;
process.on('unhandledRejection', (error) => console.log('unhandled', error.message));
for (const [name, emitter] of Object.entries({ before, skipper: new Skipper() })) {
  emitter.on('error', (error) => console.log('captured', error.message));
  emitter.on('x', () => Promise.reject(new Error(name))).emit('x');
}
