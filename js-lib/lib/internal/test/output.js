// The reporters that the command line names, and where they write.

const { invalidArgType, invalidArgValue } = internalBinding('errors');
const { flagValues } = internalBinding('process');

/** @typedef {{ name: string, destination: string }} Choice */

const FORMATS = ['spec', 'tap', 'dot', 'junit'];
const BUILT_IN = [...FORMATS, 'lcov'];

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

/**
 * A file is written without the pool, so that a report adds nothing to explore.
 * @param {string} name @returns {(text: string | Uint8Array) => unknown}
 */
function openDestination(name) {
  // Bound now, since a test may mock it.
  if (name === 'stdout' || name === 'stderr') return process[name].write.bind(process[name]);
  const { openSync, writeFileSync } = require('fs');
  const fd = openSync(name, 'w');
  return (text) => writeFileSync(fd, text);
}

/** Runs one reporter to its end. @param {Readable} events @param {Choice} choice */
async function attach(events, { name, destination }) {
  const write = openDestination(destination);
  const PassThrough = require('internal/stream/passthrough');
  const own = events.pipe(new PassThrough({ objectMode: true, highWaterMark: Number.MAX_SAFE_INTEGER }));
  const reporter = BUILT_IN.includes(name) ? Reflect.get(require('test/reporters'), name) : await importReporter(name);
  const text = name === 'spec' ? own.pipe(reporter()) : Reflect.get(own, 'compose').call(own, reporter);
  await new Promise((resolve, reject) => text.on('data', write).on('end', resolve).on('error', reject));
}

/** Node's exit code for a failure of the runner itself. */
const BROKEN = 7;

/** @param {unknown} error @returns {never} */
function die(error) {
  console.error(error);
  process.exit(BROKEN);
}

/** @template T @param {() => T} work */
function guarded(work) {
  try {
    return work();
  } catch (error) {
    return die(error);
  }
}

/** Reporters that read the stream of events, and so lag behind it as Node's do. @param {Choice[]} choices */
function streamed(choices) {
  const { events, emit, close } = require('internal/test/event-stream').streamOutlet();
  const written = Promise.all(choices.map((choice) => attach(events, choice))).catch(die);
  return {
    emit,
    async close() {
      await close();
      await written;
    },
  };
}

/** Built-in reporters that are called with each event. What they make of a burst is one write. @param {Choice[]} choices */
function direct(choices) {
  /** @type {{ write: (text: string) => unknown, text: string }[]} */
  const unwritten = [];
  const flush = () => guarded(() => unwritten.splice(0).forEach(({ write, text }) => write(text)));
  const formatters = choices.map(({ name, destination }) => {
    const write = openDestination(destination);
    const { format } = /** @type {{ format: TestFormat }} */ (require(`internal/test/reporters/${name}`));
    return format((text) => {
      const last = unwritten.at(-1);
      if (last?.write === write) last.text += text;
      else if (unwritten.push({ write, text }) === 1) process.nextTick(flush);
    });
  });
  return {
    ignoresProgress: true,
    /** @type {TestEmit} */
    emit: (type, data) => guarded(() => formatters.forEach((formatter) => formatter.add(type, data))),
    close() {
      guarded(() => formatters.forEach((formatter) => formatter.end()));
      flush();
    },
  };
}

/**
 * An outlet to the reporters, which also sets the exit code.
 * @param {boolean} [isAlone] Whether nothing else in this process prints, so that no lag could be seen.
 * @returns {TestOutlet}
 */
function open(isAlone = false) {
  const [names, destinations] = [flagValues('--test-reporter'), flagValues('--test-reporter-destination')];
  if (names.length === 0) names.push('spec');
  if (names.length === 1 && destinations.length === 0) destinations.push('stdout');
  if (names.length !== destinations.length) {
    throw invalidArgValue('--test-reporter', names, "must match the number of specified '--test-reporter-destination'");
  }
  const choices = names.map((name, index) => ({ name, destination: destinations[index] }));
  const isDirect = isAlone && names.every((name) => FORMATS.includes(name));
  const reporters = isDirect ? guarded(() => direct(choices)) : streamed(choices);
  return {
    ...reporters,
    async close(success) {
      if (!success) process.exitCode = 1;
      await reporters.close();
    },
  };
}

module.exports = { importFrom, open };
