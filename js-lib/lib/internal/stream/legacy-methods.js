// The methods of the bare `Stream` class, which has no buffering of its own.
const EventEmitter = require('events');
const Subscriptions = require('internal/shared/subscriptions');

/** Node reserves a place for these in a stream's table of listeners, so they are listed first. */
const COMMON_EVENTS = ['close', 'error', 'prefinish', 'finish', 'drain', 'data', 'end', 'readable'];

/** @this {AnyStream} */
function eventNames() {
  const names = EventEmitter.prototype.eventNames.call(this);
  if (!this._readableState && !this._writableState) return names;
  return [...new Set([...COMMON_EVENTS.filter((name) => names.includes(name)), ...names])];
}

/**
 * Pipes a stream that only emits `data` and `end`.
 * @this {AnyStream} @param {Writable} destination @param {{ end?: boolean }} [options]
 */
function pipe(destination, options) {
  const source = this;
  const subscriptions = new Subscriptions();
  const disconnect = () => subscriptions.clear();

  subscriptions.on(source, 'data', (/** @type {unknown} */ chunk) => {
    if (destination.writable && destination.write(chunk) === false) source.pause?.();
  });
  subscriptions.on(destination, 'drain', () => {
    if (source.readable) source.resume?.();
  });
  if (!destination._isStdio && options?.end !== false) {
    // Disconnecting at either of these keeps the other from following.
    subscriptions.on(source, 'end', () => destination.end());
    subscriptions.on(source, 'close', () => destination.destroy?.());
  }

  for (const stream of [source, destination]) {
    const onError = (/** @type {unknown} */ error) => {
      disconnect();
      if (stream.listenerCount('error') === 0) stream.emit('error', error);
    };
    require('internal/stream/pipe').listenFirst(stream, 'error', onError);
    subscriptions.track(stream, 'error', onError);
  }
  subscriptions.on(source, 'end', disconnect);
  subscriptions.on(source, 'close', disconnect);
  subscriptions.on(destination, 'close', disconnect);

  destination.emit('pipe', source);
  return destination;
}

module.exports = { eventNames, pipe };
