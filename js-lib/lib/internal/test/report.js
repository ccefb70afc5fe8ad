// Turns finished tests into events for a reporter, in the order of their declaration.

const { inspect } = internalBinding('inspect');
const { isRepeatable, noteFailure } = internalBinding('util');

const CANCELLATIONS = ['cancelledByParent', 'testAborted', 'testTimeoutFailure'];

/**
 * One finished test, as plain data that can cross from one process to another.
 * @typedef {object} Result
 * @property {string[]} path The names of the enclosing tests, and its own.
 * @property {boolean} isSuite
 * @property {number} children
 * @property {number} duration
 * @property {boolean | string} skip
 * @property {boolean | string} todo
 * @property {string[]} diagnostics
 * @property {string} [location]
 * @property {{ kind: string, message: string, shown: string, code?: string, stack: string[] }} [failure]
 */

/** @typedef {InstanceType<typeof import('internal/test/tree').Test>} Test */

/** @param {{ kind: string, cause: unknown }} failure */
function describeFailure({ kind, cause }) {
  /** @type {Partial<NodeError>} */
  const { stack, message, code } = Object(cause);
  const frames = typeof stack === 'string' ? stack.split('\n').filter((line) => /^ +at /.test(line)) : [];
  return {
    kind,
    message: String(message ?? (typeof cause === 'string' ? cause : inspect(cause))),
    shown: inspect(cause).replace(/\n +at .*\bnode:.*?(?=( \{)?$)/gm, ''),
    code,
    stack: frames.filter((line) => !line.includes('node:')).map((line) => line.trim().slice('at '.length)),
  };
}

/** Counts results and prints them. */
class Printer {
  counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  #start = performance.now();
  #reporter = require('internal/test/reporters').createReporter();

  /** @param {Result} result */
  result(result) {
    const { failure, isSuite, skip, todo } = result;
    if (isSuite) this.counts.suites++;
    else this.counts.tests++;
    const verdict = failure ? (CANCELLATIONS.includes(failure.kind) ? 'cancelled' : 'fail') : 'pass';
    if (!isSuite) this.counts[skip ? 'skipped' : todo ? 'todo' : verdict]++;
    if (failure && !todo) process.exitCode = 1;
    process.stdout.write(this.#reporter.result(result));
  }

  /** @param {string} message */
  problem(message) {
    process.exitCode = 1;
    process.stdout.write(this.#reporter.note(message));
  }

  finish() {
    process.stdout.write(this.#reporter.summary(this.counts, isRepeatable ? 0 : performance.now() - this.#start));
  }
}

/** What marks a line of output as an event for the `--test` process that started this one. */
const EVENT_MARK = '\0minode-test ';

/** @param {unknown[]} event */
function sendToParent(...event) {
  process.stdout.write(`${EVENT_MARK}${JSON.stringify(event)}\n`);
}

class Report {
  /** @type {Pick<Printer, 'result' | 'problem' | 'finish'>} */
  #sink;

  constructor() {
    const isChild = process.env.NODE_TEST_CONTEXT === 'child';
    this.#sink = isChild
      ? {
          result: (result) => sendToParent('result', result),
          problem: (text) => sendToParent('problem', text),
          finish() {},
        }
      : new Printer();
  }

  /** Reports what has finished inside `parent`, up to the first test that has not. @param {Test} parent */
  update(parent) {
    for (; parent.reported < parent.children.length; parent.reported++) {
      const child = parent.children[parent.reported];
      if (child.isDropped) continue;
      this.update(child);
      if (!child.isDone) return;
      this.#emit(child);
    }
  }

  /** @param {Test} test */
  #emit(test) {
    const { isSuite, skip, todo, diagnostics } = test;
    const path = test.lineage.map(({ name }) => name);
    const failure = test.failure && describeFailure(test.failure);
    if (failure && !todo && failure.kind !== 'subtestsFailed') {
      noteFailure(`test "${path.join(' > ')}" failed: ${failure.shown}`);
    }
    if (failure && !todo) process.exitCode = 1;
    const children = test.children.filter((child) => child.isDone && !child.isDropped).length;
    const duration = isRepeatable ? 0 : test.duration;
    this.#sink.result({
      path,
      isSuite,
      children,
      duration,
      skip,
      todo,
      diagnostics,
      location: test.location?.join(':'),
      failure,
    });
  }

  /**
   * An error that no running test can be blamed for.
   * @param {Test | undefined} test The finished test that started the work, if any did.
   * @param {string} kind @param {unknown} error
   */
  stray(test, kind, error) {
    const origin = test
      ? `Test "${test.name}" generated asynchronous activity after the test ended`
      : 'An error was thrown outside of any test';
    const message = `Error: ${origin}, which triggered an ${kind} event: ${inspect(error)}`;
    noteFailure(message);
    process.exitCode = 1;
    this.#sink.problem(message);
  }

  /** @param {Test} root */
  finish(root) {
    this.update(root);
    if (root.failure) this.stray(undefined, root.failure.kind, root.failure.cause);
    this.#sink.finish();
  }
}

module.exports = { EVENT_MARK, Printer, Report };
