// The stream of a run's events, and the reporters that the command line attaches to it.

const { invalidArgType, invalidArgValue } = internalBinding('errors');
const { flagValues } = internalBinding('process');
const { Readable } = require('stream');
const PassThrough = require('internal/stream/passthrough');

const BUILT_IN = ['spec', 'tap', 'dot', 'junit', 'lcov'];

class TestsStream extends Readable {
  constructor() {
    super({ objectMode: true, highWaterMark: Number.MAX_SAFE_INTEGER });
  }

  _read() {}
}

/** An outlet that feeds a stream, on which each event is both emitted and readable. */
function streamOutlet() {
  const events = new TestsStream();
  let isClosed = false;
  return {
    events,
    /** @type {TestEmit} */
    emit(type, given) {
      if (isClosed) return;
      const data = given && { __proto__: null, ...given };
      events.emit(type, data);
      events.push({ __proto__: null, type, data });
    },
    async close() {
      if (!isClosed) events.push(null);
      isClosed = true;
    },
  };
}

/** Imports a module that the command line names. @param {string} specifier */
function importFrom(specifier, folder = process.cwd()) {
  const { pathToFileURL } = internalBinding('url');
  const parent = pathToFileURL(require('path').join(folder, '[test]')).href;
  return import(internalBinding('module').resolveUrl(specifier, parent));
}

/** @param {string} name */
async function importReporter(name) {
  const module = await importFrom(name);
  const reporter = module.default ?? module;
  const instance = reporter.prototype && Object.hasOwn(reporter.prototype, 'constructor') ? new reporter() : reporter;
  if (typeof instance === 'function' || typeof instance.write === 'function') return instance;
  throw invalidArgType(`Reporter ${name}`, ['function', 'stream'], instance);
}

/** The destination is written without the pool, so that a report adds nothing to explore. @param {string} name */
function openDestination(name) {
  if (name === 'stdout' || name === 'stderr') return process[name];
  const { openSync, writeFileSync } = require('fs');
  const fd = openSync(name, 'w');
  return { write: (/** @type {string | Uint8Array} */ text) => writeFileSync(fd, text) };
}

/** Runs one reporter to its end. @param {Readable} events @param {string} name @param {string} destinationName */
async function attach(events, name, destinationName) {
  const destination = openDestination(destinationName);
  // Bound now, since a test may mock it.
  const write = destination.write.bind(destination);
  const own = events.pipe(new PassThrough({ objectMode: true, highWaterMark: Number.MAX_SAFE_INTEGER }));
  const reporter = BUILT_IN.includes(name) ? Reflect.get(require('test/reporters'), name) : await importReporter(name);
  const text = name === 'spec' ? own.pipe(reporter()) : Reflect.get(own, 'compose').call(own, reporter);
  await new Promise((resolve, reject) => text.on('data', write).on('end', resolve).on('error', reject));
}

/** Node's exit code for a failure of the runner itself. */
const BROKEN = 7;

/** @param {unknown} error */
function die(error) {
  console.error(error);
  process.exit(BROKEN);
}

/** An outlet to the reporters, which also sets the exit code. @returns {TestOutlet} */
function open() {
  const [names, destinations] = [flagValues('--test-reporter'), flagValues('--test-reporter-destination')];
  if (names.length === 0) names.push('spec');
  if (names.length === 1 && destinations.length === 0) destinations.push('stdout');
  if (names.length !== destinations.length) {
    throw invalidArgValue('--test-reporter', names, "must match the number of specified '--test-reporter-destination'");
  }
  const { events, emit, close } = streamOutlet();
  const written = Promise.all(names.map((name, index) => attach(events, name, destinations[index]))).catch(die);
  return {
    emit,
    async close(success) {
      if (!success) process.exitCode = 1;
      await close();
      await written;
    },
  };
}

module.exports = { importFrom, open, streamOutlet };
