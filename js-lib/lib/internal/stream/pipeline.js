const { abortError, invalidArgType, missingArgs, nodeError } = internalBinding('errors');
const { checkAbortSignal, checkFunction } = internalBinding('validate');
const { destroy } = require('internal/stream/destroy');
const { badReturn } = require('internal/stream/errors');
const finished = require('internal/stream/finished');
const { isProcessOutput } = require('internal/stream/pipe');
const status = require('internal/stream/status');

/** @typedef {Partial<NodeError> | undefined} Failure */

const PREMATURE = 'ERR_STREAM_PREMATURE_CLOSE';
const SOURCES = ['Readable', 'Iterable', 'AsyncIterable'];

/** @param {any} source */
function toIterable(source) {
  if (status.isIterable(source)) return source;
  if (!status.hasReadSide(source)) throw invalidArgType('val', SOURCES, source);
  return (async function* () {
    yield* require('internal/stream/iterate').iterate(source, true);
  })();
}

/** Joins stages, waits for all of them, and on the first failure destroys those that are still at work. */
class Pipeline {
  /** Each destroys one stage unless it has finished. @type {((error: unknown) => void)[]} */
  teardowns = [];
  /** Each removes listeners from the last stage, which its owner goes on using. @type {Function[]} */
  releases = [];
  unfinished = 0;
  /** @type {Failure} */
  error;
  /** What the last stage's promise gave. @type {unknown} */
  value;
  /** Made only if a stage is a function. @type {AbortController | undefined} */
  controller;

  /**
   * @param {Function | undefined} callback cleared once it has been called
   * @param {AbortSignal} [signal]
   */
  constructor(callback, signal) {
    this.callback = callback;
    checkAbortSignal(signal, 'options.signal');
    if (!signal) return;
    this.abortListener = require('internal/events/abort-listener')(signal, () => this.fail(abortError(signal.reason)));
  }

  /** The options that a stage written as a function receives. */
  stageOptions() {
    this.controller ??= new AbortController();
    return { signal: this.controller.signal };
  }

  /** Counts one more thing to wait for, and returns the function that reports it. */
  expect() {
    this.unfinished++;
    return (/** @type {Failure} */ error = undefined) => {
      const last = --this.unfinished === 0;
      if (error || this.error || last) this.fail(error);
      if (last) this.complete();
    };
  }

  /** @param {Failure} error */
  fail(error) {
    // Early closes and aborts are mostly what another stage's failure looks like from next door.
    if (error && (!this.error || this.error.code === PREMATURE || this.error.name === 'AbortError')) this.error = error;
    for (let teardown; (teardown = this.teardowns.shift()); ) teardown(this.error);
    this.abortListener?.[Symbol.dispose]();
    if (this.controller?.signal.aborted === false) this.controller.abort();
  }

  complete() {
    if (!this.error) this.releases.forEach((release) => release());
    if (this.callback) process.nextTick(this.callback, this.error, this.value);
    this.callback = undefined;
  }

  /**
   * Arranges for `stream` to be destroyed if the pipeline ends before it does.
   * @param {AnyStream} stream @param {boolean} readable @param {boolean} writable
   */
  own(stream, readable, writable) {
    let done = false;
    stream.on('close', () => (done = true));
    const release = finished(stream, { readable, writable }, (/** @type {unknown} */ error) => (done = !error));
    this.teardowns.push((error) => {
      if (done) return;
      done = true;
      destroy(stream, error || nodeError('ERR_STREAM_DESTROYED', 'pipe'));
    });
    return release;
  }

  /** @param {AnyStream} stream @param {{ first: boolean, last: boolean, end: boolean }} place */
  watch(stream, { first, last, end }) {
    const outlives = last && status.isReadable(stream);
    if (end) {
      const release = this.own(stream, !last, !first);
      if (outlives) this.releases.push(release);
    }
    // An error can come after the stream has finished, while other stages still run.
    const onError = (/** @type {Failure} */ error) => {
      if (error && error.name !== 'AbortError' && error.code !== PREMATURE) this.fail(error);
    };
    stream.on('error', onError);
    if (outlives) this.releases.push(() => stream.removeListener('error', onError));
  }

  /** @param {any} stage */
  start(stage) {
    if (status.webKind(stage) === 'transform') return stage.readable;
    if (typeof stage === 'function') {
      const source = stage(this.stageOptions());
      if (!status.isIterable(source)) throw badReturn('Iterable, AsyncIterable or Stream', 'source', source);
      return source;
    }
    if (status.isIterable(stage) || status.hasReadSide(stage)) return stage;
    return require('internal/stream/duplex-from').from(stage);
  }

  /** @param {any} source @param {Writable} destination @param {{ last: boolean, end: boolean }} place */
  feed(source, destination, { last, end }) {
    if (status.hasReadSide(source)) {
      const release = this.pipe(source, destination, end);
      if (last && status.isReadable(destination)) this.releases.push(release);
    } else if (status.isIterable(source)) {
      require('internal/stream/pump')(source, destination, end, this.expect());
    } else {
      throw invalidArgType('val', [...SOURCES, 'ReadableStream', 'TransformStream'], source);
    }
  }

  /** @param {Readable} source @param {Writable} destination @param {boolean} end */
  pipe(source, destination, end) {
    const sourceDone = this.expect();
    const destinationDone = this.expect();
    let ended = false;
    const endDestination = () => {
      ended = true;
      destination.end();
    };
    destination.on('close', () => ended || this.fail(nodeError(PREMATURE)));
    source.pipe(destination, { end: false });
    if (!end) destinationDone();
    else if (status.isFullyRead(source)) process.nextTick(endDestination);
    else source.once('end', endDestination);

    finished(source, { readable: true, writable: false }, (/** @type {Failure} */ error) => {
      const state = source._readableState;
      const closedBeforeItsEnd = error?.code === PREMATURE && state?.ended && !state.errored && !state.errorEmitted;
      if (closedBeforeItsEnd) source.once('end', sourceDone).once('error', sourceDone);
      else sourceDone(error);
    });
    return finished(destination, { readable: false, writable: true }, destinationDone);
  }

  /**
   * A stream for what the last stage returned, so that a pipeline always gives one back.
   * @param {any} result
   * @param {boolean} end
   */
  finishWith(result, end) {
    const PassThrough = require('internal/stream/passthrough');
    const output = new PassThrough({ objectMode: true });
    this.releases.push(this.own(output, false, true));
    const then = result?.then;
    if (typeof then === 'function') {
      const done = this.expect();
      const succeed = (/** @type {unknown} */ value) => {
        this.value = value;
        if (value != null) output.write(value);
        if (end) finished(output.end(), { readable: false }, done);
        else done();
      };
      then.call(result, succeed, (/** @type {Failure} */ error) => {
        output.destroy(error);
        done(error);
      });
    } else if (result?.[Symbol.asyncIterator]) {
      require('internal/stream/pump')(result, output, end, this.expect());
    } else {
      throw badReturn('AsyncIterable or Promise', 'destination', result);
    }
    return output;
  }

  /**
   * @param {any} source what the stages so far give
   * @param {any} stage @param {{ index: number, last: boolean, end: boolean }} place
   */
  append(source, stage, place) {
    if (typeof stage === 'function') {
      const result = stage(toIterable(source), this.stageOptions());
      if (place.last) return this.finishWith(result, place.end);
      if (!result?.[Symbol.asyncIterator]) {
        throw badReturn('AsyncIterable', `transform[${place.index - 1}]`, result);
      }
      return result;
    }
    const webKind = status.webKind(stage);
    if (webKind) {
      const { pumpToWeb } = require('internal/web/streams/from-web');
      pumpToWeb(toIterable(source), webKind === 'transform' ? stage.writable : stage, place.end, this.expect());
      return webKind === 'transform' && !place.last ? stage.readable : stage;
    }
    const isStream = Boolean(status.isNodeStream(stage));
    if (!isStream) return require('internal/stream/duplex-from').from(stage);
    this.feed(source, stage, place);
    return stage;
  }
}

/**
 * @param {any[]} stages @param {Function} callback @param {{ signal?: AbortSignal, end?: boolean }} [options]
 * @returns {AnyStream}
 */
function run(stages, callback, options) {
  if (stages.length === 1 && Array.isArray(stages[0])) stages = stages[0];
  if (stages.length < 2) throw missingArgs('streams');
  const line = new Pipeline(callback, options?.signal);
  /** @type {any} */
  let tail;
  stages.forEach((stage, index) => {
    const last = index === stages.length - 1;
    const end = !last || (options?.end !== false && !(status.isNodeStream(stage) && isProcessOutput(stage)));
    const place = { index, first: index === 0, last, end };
    if (status.isNodeStream(stage)) {
      const next = stages[index + 1];
      if (next?.closed || next?.destroyed) {
        throw nodeError('ERR_STREAM_UNABLE_TO_PIPE');
      }
      line.watch(stage, place);
    }
    tail = place.first ? line.start(stage) : line.append(tail, stage, place);
  });
  const signal = options?.signal;
  if (signal?.aborted) process.nextTick(() => line.fail(abortError(signal.reason)));
  return tail;
}

/** @param {...any} stages followed by the callback */
function pipeline(...stages) {
  return run(stages, checkFunction(stages.pop(), 'streams[stream.length - 1]'));
}

Object.defineProperty(pipeline, Symbol.for('nodejs.util.promisify.custom'), {
  get: () => require('stream/promises').pipeline,
});

module.exports = { pipeline, run };
