const { AsyncLocalStorage } = require('async_hooks');
const { EventEmitter, EventEmitterAsyncResource, getEventListeners, on, once } = require('events');

(async () => {
  const emitter = new EventEmitter();
  const arrival = once(emitter, 'x');
  emitter.emit('x', 1, 2);
  console.log(await arrival, emitter.eventNames());

  const failure = once(emitter, 'x');
  emitter.emit('error', new Error('instead'));
  console.log(await failure.catch((error) => error.message), emitter.eventNames());

  const controller = new AbortController();
  const aborted = once(new EventTarget(), 'x', { signal: controller.signal });
  controller.abort('why');
  console.log(await aborted.catch((error) => [error.name, error.cause]), getEventListeners(controller.signal, 'abort'));

  Object.assign(emitter, { pause: () => console.log('paused'), resume: () => console.log('resumed') });
  const values = on(emitter, 'x', { highWaterMark: 2, close: ['done'] });
  [1, 2, 3].forEach((value) => emitter.emit('x', value));
  console.log(await values.next(), await values.next(), await values.next());
  emitter.emit('x', 4);
  emitter.emit('done');
  console.log(await Array.fromAsync(values), emitter.eventNames());

  const storage = new AsyncLocalStorage();
  const bound = storage.run('where it was made', () => new EventEmitterAsyncResource({ name: 'test' }));
  bound.on('x', () => console.log(storage.getStore(), bound.asyncResource.eventEmitter === bound));
  storage.run('where it emits', () => bound.emit('x'));
})();
