// Joins the tree to its process: where events go, what becomes of uncaught errors, and how a run ends.

const { setImmediate } = internalBinding('timers');
const { inspect } = internalBinding('inspect');
const { isRepeatable } = internalBinding('util');
const { isChild, settings } = require('internal/test/settings');
const { currentStep, latestStep, report, root } = require('internal/test/tree');

const STUCK = 'Promise resolution is still pending but the event loop has already resolved';

/** Taken now, since tests may mock it. */
const { exit } = process;

const harness = {
  /** @type {TestOutlet | undefined} */
  outlet: undefined,
  /**
   * Whether `only` is heeded without `--test-only`. It is not in a file that has a process to itself under `--test`.
   */
  heedsOnly: !isChild,
  /** The test file that was loaded last. @type {string | undefined} */
  file: process.argv[1],
  /** While files are being loaded into this process, no test starts. */
  isLoading: false,
  /** Whether a file that runs as a script is still declaring its first tests. An error then ends the process. */
  isDeclaring: false,
  /** What the rules have left to do when the last test has ended. @type {() => Promise<unknown>} */
  cleanUp: async () => {},
  /** Called before the summary. @type {(() => unknown)[]} */
  finishers: [],
};
let isFinishing = false;

/** @param {string} kind @param {unknown} error */
function blame(kind, error) {
  const blamed = root.rules?.blames?.(kind);
  if (blamed === 'nothing') return;
  if (blamed === 'run') return report.problem(`An ${kind} event fails the run: ${inspect(error)}`, error);
  const step = (blamed === 'running' && latestStep()) || currentStep();
  if (step?.end({ kind, cause: error })) return;
  if (step === undefined && harness.isDeclaring) throw error;
  const test = step?.test ?? root;
  if (test !== root && !test.isDone && step?.options.hook === undefined) return test.cancel(kind, error);
  const [file = '', ...position] = test.location ?? [];
  const place = file && ` at ${[require('path').relative('', file), ...position].join(':')}`;
  const created = `This activity created the error "${error instanceof Error ? error : inspect(error)}"`;
  const origin = step?.options.hook ? `Test hook "${step.options.hook}"` : `Test "${test.name}"`;
  const message =
    step === undefined
      ? `Error: A resource generated asynchronous activity after the test ended. ${created} which triggered an ${kind} event, caught by the test runner.`
      : `Error: ${origin}${place} generated asynchronous activity after the test ended. ${created} and would have caused the test to fail, but instead triggered an ${kind} event.`;
  report.problem(message, error);
}

/** Each time that the loop runs dry, this ends one step that can no longer end by itself, or else the run. */
function windUp() {
  const step = latestStep();
  if (step === undefined && root.isIdle && !harness.isLoading) return void finish();
  if (step !== undefined) step.end({ kind: 'cancelledByParent', cause: STUCK });
  else {
    root.cancelChildren();
    harness.isLoading = false;
  }
  setImmediate(() => {});
}

/** @type {[string, (error: unknown) => void][]} */
const LISTENERS = [
  ['uncaughtException', (error) => blame('uncaughtException', error)],
  ['unhandledRejection', (error) => blame('unhandledRejection', error)],
  ['beforeExit', windUp],
];

/** A signal ends a run at once, but not without its report. */
function interrupt() {
  report.tally.success = false;
  root.cancelChildren();
  conclude(true);
}

/** Starts to report, unless that has begun already. @param {TestOutlet} [outlet] The reporters, unless given. */
function start(outlet) {
  if (harness.outlet) return;
  harness.outlet = outlet ?? (isChild ? require('internal/test/wire') : require('internal/test/output')).open();
  report.emit = harness.outlet.emit;
  report.tellsProgress = !harness.outlet.ignoresProgress;
  if (settings.seed !== undefined && !isChild) report.notes.push(`Randomized test order seed: ${settings.seed}`);
  if (harness.file !== undefined && !harness.isLoading) root.location = [harness.file, 1, 1];
  for (const [name, listener] of LISTENERS) process.on(name, listener);
  if (harness.isLoading && !outlet && !isChild && !isRepeatable)
    process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
}

/** Shows a file as a test of its own. @param {string} file @param {import('internal/test/tree').Failure} [failure] */
function addFile(file, failure) {
  const rules = { *run() {} };
  root.add({ name: require('path').relative('', file), location: [file, 1, 1], failure, rules });
}

/** @param {boolean} forcesExit */
async function conclude(forcesExit) {
  root.isDone = true;
  report.finish(root, isChild);
  for (const [name, listener] of LISTENERS) process.off(name, listener);
  process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  await harness.outlet?.close(report.tally.success);
  if (forcesExit) exit.call(process);
}

/** Ends the run, once no test is left. */
async function finish(forcesExit = settings.forceExit) {
  if (isFinishing) return;
  isFinishing = true;
  await harness.cleanUp();
  for (const finisher of harness.finishers) {
    const failure = await root.step(finisher);
    root.failure ??= failure;
  }
  if (root.failure !== undefined && !root.children.some(({ failure }) => failure === root.failure)) {
    addFile(harness.file ?? root.name, root.failure);
  }
  if (!root.isIdle) await root.runChildren();
  await conclude(forcesExit);
}

module.exports = { addFile, finish, harness, start };
