// `Readable#pipe` and `Readable#unpipe`.
const { errorOrDestroy, forwarder } = internalBinding('stream');
const Subscriptions = require('internal/shared/subscriptions');

/**
 * Adds a listener ahead of the others, even on an emitter from before `prependListener`.
 * @param {Emitter} emitter @param {string} event @param {Function} listener
 */
function listenFirst(emitter, event, listener) {
  const prepend = emitter.prependListener ?? internalBinding('events').prototype.prependListener;
  prepend.call(emitter, event, listener);
}

/** @param {AnyStream} stream */
function isProcessOutput(stream) {
  return stream._isStdio === true && (stream === process.stdout || stream === process.stderr);
}

/** One source feeding one destination. The source flows only while no destination is full. */
class Pipe {
  subscriptions = new Subscriptions();
  connected = true;
  /** Listens for `drain` from the first time that the destination is full. @type {Function | undefined} */
  onDrain;

  /** @param {Readable} source @param {Writable} destination */
  constructor(source, destination) {
    this.source = source;
    this.destination = destination;
  }

  /** @param {boolean} passOnEnd */
  connect(passOnEnd) {
    const { source, destination, subscriptions } = this;
    const unpipe = () => source.unpipe(destination);
    const onEnd = passOnEnd ? () => destination.end() : unpipe;
    if (source._readableState.endEmitted) process.nextTick(onEnd);
    else this.once(source, 'end', onEnd);

    subscriptions.on(destination, 'unpipe', (/** @type {AnyStream} */ from, /** @type {{ hasUnpiped: boolean }} */ notice) => {
      // The same two streams can be joined twice, and one notice undoes one of the pipes.
      if (from !== source || notice?.hasUnpiped !== false) return;
      notice.hasUnpiped = true;
      this.disconnect();
    });
    const onData = forwarder(destination, () => this.awaitDrain());
    subscriptions.on(source, 'data', onData);

    const onError = (/** @type {unknown} */ error) => {
      unpipe();
      destination.removeListener('error', onError);
      if (destination.listenerCount('error') === 0) raise(destination, error);
    };
    listenFirst(destination, 'error', onError);
    subscriptions.track(destination, 'error', onError);
    this.once(destination, 'close', unpipe);
    this.once(destination, 'finish', unpipe);
  }

  /** @param {AnyStream} stream @param {string} event @param {Function} listener */
  once(stream, event, listener) {
    stream.once(event, listener);
    this.subscriptions.track(stream, event, listener);
  }

  disconnect() {
    this.subscriptions.clear();
    this.connected = false;
    // The drain that the source waits for would now never be heard.
    const stillFull = this.destination._writableState?.needDrain ?? true;
    if (this.onDrain && this.source._readableState.awaitDrainWriters && stillFull) this.onDrain();
  }

  awaitDrain() {
    const { source, destination } = this;
    if (!this.connected) return;
    const state = source._readableState;
    if (state.pipes.length === 1 && state.pipes[0] === destination) {
      state.awaitDrainWriters = destination;
      state.multiAwaitDrain = false;
    } else if (state.pipes.includes(destination) && state.awaitDrainWriters instanceof Set) {
      state.awaitDrainWriters.add(destination);
    }
    source.pause();
    if (!this.onDrain) {
      this.onDrain = () => this.drained();
      this.subscriptions.on(destination, 'drain', this.onDrain);
    }
  }

  drained() {
    const { source, destination } = this;
    const state = source._readableState;
    if (state.awaitDrainWriters === destination) state.awaitDrainWriters = null;
    const awaited = state.awaitDrainWriters;
    if (awaited instanceof Set) awaited.delete(destination);
    if ((awaited instanceof Set ? awaited.size === 0 : !awaited) && source.listenerCount('data') > 0) source.resume();
  }
}

/**
 * Gives an error that only the pipe heard back to its stream, where it is unhandled.
 * @param {AnyStream} stream
 * @param {unknown} error
 */
function raise(stream, error) {
  const state = stream._writableState ?? stream._readableState;
  if (state && !state.errorEmitted) errorOrDestroy(stream, error);
  else stream.emit('error', error);
}

/** @this {Readable} @param {Writable} destination @param {{ end?: boolean }} [options] */
function pipe(destination, options) {
  const state = this._readableState;
  if (state.pipes.length === 1 && !state.multiAwaitDrain) {
    const awaited = state.awaitDrainWriters;
    state.multiAwaitDrain = true;
    if (!(awaited instanceof Set)) state.awaitDrainWriters = new Set(awaited ? [awaited] : []);
  }
  state.pipes.push(destination);

  const connection = new Pipe(this, destination);
  connection.connect(options?.end !== false && !isProcessOutput(destination));
  destination.emit('pipe', this);
  if (destination.writableNeedDrain === true) connection.awaitDrain();
  else if (!state.flowing) this.resume();
  return destination;
}

/** @this {Readable} @param {Writable} [destination] all of them by default */
function unpipe(destination) {
  const pipes = this._readableState.pipes;
  const index = destination ? pipes.indexOf(destination) : 0;
  if (pipes.length === 0 || index < 0) return this;
  const removed = pipes.splice(index, destination ? 1 : pipes.length);
  if (pipes.length === 0) this.pause();
  removed.forEach((stream) => stream.emit('unpipe', this, { hasUnpiped: false }));
  return this;
}

module.exports = { isProcessOutput, listenFirst, pipe, unpipe };
