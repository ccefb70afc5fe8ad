// Counts the verdicts among a run's events, and writes its summary.

const CANCELLATIONS = ['cancelledByParent', 'testAborted', 'testTimeoutFailure'];

class Tally {
  counts = { tests: 0, failed: 0, passed: 0, cancelled: 0, skipped: 0, todo: 0, topLevel: 0, suites: 0 };
  success = true;

  /** Counts a test that has passed or failed. @param {TestEventData} data */
  count({ nesting, details, skip, todo }) {
    const { counts } = this;
    const error = details?.error;
    if (nesting === 0) counts.topLevel++;
    if (error && todo === undefined && skip === undefined) this.success = false;
    if (details?.type === 'suite') return void counts.suites++;
    counts.tests++;
    if (skip !== undefined) counts.skipped++;
    else if (todo !== undefined) counts.todo++;
    else if (error === undefined) counts.passed++;
    else counts[CANCELLATIONS.includes(error.failureType) ? 'cancelled' : 'failed']++;
  }

  /**
   * @param {TestEmit} emit
   * @param {{ notes: string[], duration: number, place?: TestPlace, isPart?: boolean }} run One that is a part of a
   *   larger run leaves the plan and the totals to that.
   */
  summarize(emit, { notes, duration, place, isPart }) {
    const { tests, suites, passed: pass, failed: fail, cancelled, skipped, todo, topLevel } = this.counts;
    const totals = Object.entries({ tests, suites, pass, fail, cancelled, skipped, todo, duration_ms: duration });
    if (!isPart) emit('test:plan', { nesting: 0, count: topLevel, ...place });
    for (const message of [...notes, ...(isPart ? [] : totals.map((total) => total.join(' ')))]) {
      emit('test:diagnostic', { nesting: 0, message, level: 'info', ...place });
    }
    emit('test:summary', {
      success: this.success,
      counts: { ...this.counts },
      duration_ms: duration,
      file: place?.file,
    });
  }
}

module.exports = { Tally };
