// Runs each group of test files in a process of its own, and joins their events into one report.

const { spawn } = require('child_process');
const path = require('path');
const { Report, errorOf } = require('internal/test/report');
const { runtimeFlags } = require('internal/test/settings');
const { Tally } = require('internal/test/tally');
const { NO_PROGRESS, Reader } = require('internal/test/wire');

/** @typedef {import('internal/test/discovery').Group} Group */
/** @typedef {import('internal/test/run').RunSettings} RunSettings */

/** The reason of an abort that a signal to the process has caused. */
const INTERRUPTED = Symbol('interrupted');

/** The flags of a child. @param {RunSettings} settings */
function flagsFor(settings) {
  const flags = runtimeFlags();
  if (settings.only) flags.push('--test-only');
  if (settings.forceExit) flags.push('--test-force-exit');
  if (settings.timeout !== Infinity) flags.push(`--test-timeout=${Math.ceil(settings.timeout)}`);
  if (settings.seed !== undefined) flags.push(`--test-random-seed=${settings.seed}`);
  if (settings.rerunFile !== undefined) flags.push(`--test-rerun-failures=${path.resolve(settings.rerunFile)}`);
  for (const pattern of settings.namePatterns) flags.push(`--test-name-pattern=${pattern}`);
  for (const pattern of settings.skipPatterns) flags.push(`--test-skip-pattern=${pattern}`);
  for (const filter of settings.tagFilters) flags.push(`--experimental-test-tag-filter=${filter}`);
  return [...flags, ...settings.execArgv];
}

/** One child. A file that declares no test, or that dies, is shown as a test itself. */
class FileRun {
  /**
   * Events that wait until the files before this one have been reported.
   * @type {[string, TestEventData | undefined][]}
   */
  held = [];
  isDone = false;
  #hasReported = false;
  #hasFailedTest = false;
  #hasSummary = false;
  /** The tests that have been announced and have no verdict yet, outermost first. @type {TestEventData[]} */
  #open = [];
  #onChange;

  /** @param {Group} group @param {number} number @param {RunSettings} settings @param {() => void} onChange */
  constructor(group, number, settings, onChange) {
    this.group = group;
    this.settings = settings;
    this.#onChange = onChange;
    this.file = path.resolve(settings.cwd, group.files[0]);
    const name = group.layer ? path.relative(settings.cwd, this.file) : group.files[0];
    this.head = { nesting: 0, name, testId: number, parentId: 0, tags: [], line: 1, column: 1, file: this.file };
  }

  /** @type {TestEmit} */
  #hold = (type, data) => {
    this.held.push([type, data]);
    this.#onChange();
  };

  /** @type {TestEmit} */
  #receive = (type, data = {}) => {
    if (type === 'test:start') this.#open.push(data);
    if (type === 'test:summary') this.#hasSummary = true;
    if (type === 'test:pass' || type === 'test:fail') {
      this.#open.pop();
      this.#hasReported = true;
      this.#hasFailedTest ||= type === 'test:fail' && !data.todo && !data.skip;
    }
    data.entryFile = this.file;
    this.#hold(type, data);
  };

  /** @param {number} workerId @param {AbortSignal} signal */
  async run(workerId, signal) {
    const start = Report.now();
    const ending = signal.aborted ? {} : await this.#spawn(workerId, signal);
    if (signal.reason === INTERRUPTED) return this.#leave(ending);
    const error = this.#errorOf(ending, signal);
    const details = { duration_ms: Report.rounded(Report.now() - start), type: 'test', ...(error && { error }) };
    const verdict = { ...this.head, testNumber: this.head.testId, details };
    const cutOff = { kind: 'cancelledByParent', cause: 'the process of the test file ended first' };
    for (const data of this.#open.toReversed()) {
      this.#hold('test:fail', {
        ...data,
        testNumber: 1,
        details: { duration_ms: 0, type: 'suite', error: errorOf(cutOff) },
      });
    }
    this.#hold('test:complete', { ...verdict, details: { ...details, passed: error === undefined } });
    if (error ? error.failureType !== 'subtestsFailed' : !this.#hasReported && !this.group.layer) {
      this.#hold('test:start', this.head);
      this.#hold(error ? 'test:fail' : 'test:pass', verdict);
    }
    this.isDone = true;
    this.#onChange();
  }

  /** A file that the user cut short has no verdict. @param {object} ending */
  #leave(ending) {
    if ('exitCode' in ending) this.held.push(['test:interrupted', { tests: [this.head] }]);
    this.isDone = true;
    this.#onChange();
  }

  /**
   * @param {{ exitCode?: number | null, signal?: string | null, error?: unknown }} ending @param {AbortSignal} signal
   */
  #errorOf({ error, ...status }, signal) {
    if (signal.aborted) return errorOf({ kind: 'testAborted', cause: signal.reason });
    if (error !== undefined) return errorOf({ kind: 'testCodeFailure', cause: error });
    if (status.exitCode === 0) return undefined;
    const kind = this.#hasFailedTest && this.#hasSummary ? 'subtestsFailed' : 'testCodeFailure';
    return Object.assign(errorOf({ kind, cause: 'test failed' }), status);
  }

  /** @param {number} workerId @param {AbortSignal} signal */
  async #spawn(workerId, signal) {
    const { cwd, env, argv } = this.settings;
    const { files, layer } = this.group;
    const args = [...flagsFor(this.settings), ...(layer ? ['--test', '--test-isolation=none'] : []), ...files, ...argv];
    const child = spawn(process.execPath, args, {
      cwd,
      env: { ...env, NODE_TEST_CONTEXT: 'child-v8', NODE_TEST_WORKER_ID: `${workerId}` },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const source = { file: this.head.name, entryFile: this.file };
    const output = new Reader(this.#receive, (message) => this.#hold('test:stdout', { ...source, message }));
    const errors = new Reader(this.#receive, (text) => {
      for (const message of text.split(/(?<=\n)/)) this.#hold('test:stderr', { ...source, message });
    });
    child.stdout?.setEncoding('utf8').on('data', (/** @type {string} */ chunk) => output.push(chunk));
    child.stderr?.setEncoding('utf8').on('data', (/** @type {string} */ chunk) => errors.push(chunk));
    const kill = () => child.kill('SIGKILL');
    signal.addEventListener('abort', kill);
    /** @type {{ exitCode?: number | null, signal?: string | null, error?: unknown }} */
    const ending = await new Promise((resolve) => {
      child.on('error', (/** @type {unknown} */ error) => resolve({ error }));
      child.on('close', (/** @type {number | null} */ exitCode, /** @type {string | null} */ name) =>
        resolve({ exitCode, signal: name }),
      );
    });
    signal.removeEventListener('abort', kill);
    output.end();
    errors.end();
    return ending;
  }
}

/**
 * Runs the groups, reports them in their order, and returns whether all went well.
 * @param {Group[]} groups @param {RunSettings} given @param {TestOutlet} outlet @param {AbortSignal} signal
 */
async function runInProcesses(groups, given, { emit, ignoresProgress }, signal) {
  const settings = { ...given, env: { ...given.env, [NO_PROGRESS]: ignoresProgress ? '1' : undefined } };
  const [start, tally] = [Report.now(), new Tally()];
  let reported = 0;
  const release = () => {
    for (; reported < runs.length; reported++) {
      for (const [type, data] of runs[reported].held.splice(0)) {
        if (data && (type === 'test:pass' || type === 'test:fail')) {
          tally.count(data);
          if (data.nesting === 0) data.testNumber = tally.counts.topLevel;
        }
        emit(type, data);
      }
      if (!runs[reported].isDone) return;
    }
  };
  const runs = groups.map((group, index) => new FileRun(group, index + 1, settings, release));
  for (const { head } of runs) emit('test:enqueue', { ...head, type: 'test' });

  const { concurrency, seed } = settings;
  const workers = concurrency === true ? Math.max(require('os').availableParallelism() - 1, 1) : concurrency || 1;
  const waiting = runs.values();
  const work = async (/** @type {unknown} */ _, /** @type {number} */ index) => {
    for (const run of waiting) {
      emit('test:dequeue', { ...run.head, type: 'test' });
      await run.run(index + 1, signal);
    }
  };
  await Promise.all(Array.from({ length: Math.min(workers, runs.length) }, work));
  if (signal.reason === INTERRUPTED) tally.success = false;
  const notes = seed === undefined ? [] : [`Randomized test order seed: ${seed}`];
  tally.summarize(emit, { notes, duration: Report.rounded(Report.now() - start) });
  return tally.success;
}

module.exports = { INTERRUPTED, flagsFor, runInProcesses };
