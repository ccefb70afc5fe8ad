// Turns what happens in the tree into the events that reporters read, and into notes for an explorer.

const { nodeError } = internalBinding('errors');
const { inspect } = internalBinding('inspect');
const { isRepeatable, noteFailure, noteTestEnd, noteTestStart } = internalBinding('util');
const { Tally } = require('internal/test/tally');

/** @typedef {InstanceType<typeof import('internal/test/tree').Test>} Test */
/** @typedef {import('internal/test/tree').Failure} Failure */

/** Taken now, since tests may mock them. */
const nanoseconds = process.hrtime.bigint;
const { assign } = Object;

/** @type {WeakMap<Failure, TestError>} */
const errors = new WeakMap();

/** The error that stands for a failure in events. @param {Failure} failure */
function errorOf(failure) {
  const known = errors.get(failure);
  if (known) return known;
  const { kind, cause, message = Object(cause).message ?? cause } = failure;
  const text = typeof message === 'string' ? message : inspect(cause);
  const error = Object.assign(nodeError('ERR_TEST_FAILURE', text), { failureType: kind, cause });
  error.stack = `Error [ERR_TEST_FAILURE]: ${text}`;
  errors.set(failure, error);
  return error;
}

/** @param {import('internal/test/tree').Location | undefined} location @returns {TestPlace | undefined} */
const placeOf = (location) => location && { line: location[1], column: location[2], file: location[0] };

/** @param {Test} test @returns {TestEventData} */
function identityOf({ id, parent, lineage, name }) {
  const parentId = parent?.id;
  return { nesting: lineage.length - 1, name, testId: id, parentId };
}

/** What every event about a test has. @param {Test} test */
function headOf(test) {
  const head = identityOf(test);
  head.tags = [...test.tags];
  return assign(head, placeOf(test.location));
}

/** @param {Test} test */
const typeOf = (test) => (test.isSuite ? 'suite' : 'test');

class Report {
  /** Where the events go, which the harness decides. @type {TestEmit} */
  emit = () => {};
  /** Whether anyone listens for tests being queued, started and completed. */
  tellsProgress = true;
  tally = new Tally();
  /** Lines that belong to no test. @type {string[]} */
  notes = [];
  /** The number of earlier runs, if failures are being run again. @type {number | undefined} */
  attempt;
  /** For each test, how many of its children have been passed, and how many of those were shown. */
  #progress = new Map();
  /** @type {Set<Test>} */
  #announced = new Set();
  #start = Report.now();

  /** In milliseconds. A repeatable run takes no time, so that its output is the same in every order. */
  static now() {
    return isRepeatable ? 0 : Number(nanoseconds()) / 1e6;
  }

  /** @param {number} milliseconds */
  static rounded(milliseconds) {
    return Number(milliseconds.toFixed(6));
  }

  /** @param {Test} test */
  enqueued(test) {
    if (this.tellsProgress) this.emit('test:enqueue', assign(headOf(test), { type: typeOf(test) }));
  }

  /** @param {Test} test */
  dequeued(test) {
    if (this.tellsProgress) this.emit('test:dequeue', assign(headOf(test), { type: typeOf(test) }));
  }

  /** @param {Test} test */
  began({ id, parent, name, isSuite, location }) {
    if (isRepeatable) noteTestStart(id, parent?.id ?? 0, name, isSuite, location?.[0], location?.[1]);
  }

  /** @param {Test} test @param {string} message @param {unknown} data */
  log(test, message, data) {
    this.emit('test:log', { ...identityOf(test), message, data, ...placeOf(test.location) });
  }

  /** @param {Test} test @param {Test} root */
  ended(test, root) {
    if (!test.isDropped) this.#note(test);
    if (!test.isDropped && this.tellsProgress) {
      const data = this.#verdictOf(test, test.position + 1);
      data.details.passed = test.failure === undefined;
      this.emit('test:complete', data);
    }
    this.#advance(root);
  }

  /** @param {Test} test */
  #note(test) {
    const { id, failure, skip, todo } = test;
    const isOwn = failure !== undefined && failure.kind !== 'subtestsFailed';
    const shown = isOwn && !todo && !skip ? inspect(failure.cause).replace(/\n +at .*\bnode:.*?(?=( \{)?$)/gm, '') : '';
    if (shown) noteFailure(`test "${test.fullName}" failed: ${shown}`);
    if (isRepeatable) noteTestEnd(id, skip || todo ? 'skip' : isOwn ? 'fail' : 'pass', shown);
  }

  /** @param {Test} test @param {number} testNumber */
  #verdictOf(test, testNumber) {
    const { failure, skip, todo, notes, parent } = test;
    const duration = Report.rounded(test.duration);
    const type = typeOf(test);
    /** @type {TestDetails} */
    const details = { duration_ms: duration, type };
    if (failure) details.error = errorOf(failure);
    if (this.attempt !== undefined) details.attempt = this.attempt;
    if (notes.passedOn !== undefined) details.passed_on_attempt = notes.passedOn;
    const data = assign(headOf(test), { testNumber, details });
    if (parent?.parent) data.classname = details.classname = parent.lineage.map(({ name }) => name).join('.');
    if (skip) data.skip = skip;
    else if (todo) data.todo = todo;
    else if (notes.expectFailure) data.expectFailure = notes.expectFailure;
    return data;
  }

  /** Reports what has ended inside `parent`, in order, up to the first test that has not. @param {Test} parent */
  #advance(parent) {
    const progress = this.#progress.get(parent) ?? { passed: 0, shown: 0 };
    this.#progress.set(parent, progress);
    for (; progress.passed < parent.children.length; progress.passed++) {
      const child = parent.children[progress.passed];
      if (child.isDropped) continue;
      const count = child.children.length > 0 ? this.#advance(child) : 0;
      if (!child.isDone) break;
      this.#show(child, ++progress.shown, count);
    }
    return progress.shown;
  }

  /** @param {Test} test @param {number} testNumber @param {number} children */
  #show(test, testNumber, children) {
    for (const each of test.lineage) {
      if (!this.#announced.has(each)) this.emit('test:start', headOf(each));
      this.#announced.add(each);
    }
    const data = this.#verdictOf(test, testNumber);
    const place = placeOf(test.location);
    if (children > 0) this.emit('test:plan', { nesting: test.lineage.length, count: children, ...place });
    this.tally.count(data);
    this.emit(test.failure ? 'test:fail' : 'test:pass', data);
    for (const message of test.diagnostics) {
      this.emit('test:diagnostic', { nesting: data.nesting, message, level: 'info', ...place });
    }
  }

  /** Fails the run for something that no test can be blamed for. @param {string} message @param {unknown} error */
  problem(message, error) {
    noteFailure(`${message}\n${inspect(error)}`);
    this.tally.success = false;
    this.notes.push(message);
  }

  /** @param {Test} root @param {boolean} isPart */
  finish(root, isPart) {
    const [notes, duration] = [[...root.diagnostics, ...this.notes], Report.rounded(Report.now() - this.#start)];
    this.tally.summarize(this.emit, { notes, duration, place: placeOf(root.location), isPart });
  }
}

module.exports = { Report, errorOf };
