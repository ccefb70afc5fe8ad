// `--test-rerun-failures`: a file that lists, for each attempt, the tests that have passed so far.

const fs = require('fs');
const path = require('path');
const { invalidArgValue } = internalBinding('errors');

/** @typedef {{ name: string, passed_on_attempt: number, duration_ms: number }} Pass */

/** @param {string} file @returns {Record<string, Pass>[]} */
function readAttempts(file) {
  if (!fs.existsSync(file)) return [];
  try {
    const attempts = JSON.parse(fs.readFileSync(file, 'utf8').trim());
    if (Array.isArray(attempts)) return attempts;
  } catch {}
  throw invalidArgValue('--test-rerun-failures', file, 'must name a file that an earlier run wrote');
}

/** A test is known by its place and its names, so that the order of the run does not matter. */
function keyOf(/** @type {Partial<TestPlace>} */ { file = '', line, column }, /** @type {unknown[]} */ ...names) {
  return `${path.relative('', file)}:${line}:${column} ${names.filter(Boolean).join('.')}`;
}

/** @type {Record<string, Pass>[] | undefined} */
let earlier;

/**
 * Notes on a test that it has passed before, so that it need not run.
 * @param {InstanceType<typeof import('internal/test/tree').Test>} test
 */
function recall(test) {
  earlier ??= readAttempts(require('internal/test/settings').settings.rerunFile ?? '');
  require('internal/test/tree').report.attempt = earlier.length;
  const [file, line, column] = test.location ?? [];
  const pass = earlier.at(-1)?.[keyOf({ file, line, column }, ...test.lineage.map(({ name }) => name))];
  if (pass === undefined || test.isSuite) return;
  test.notes.passedOn = pass.passed_on_attempt;
  test.duration = pass.duration_ms;
}

/**
 * An outlet that adds this attempt to the file.
 * @param {TestOutlet} outlet @param {string} file @returns {TestOutlet}
 */
function recording(outlet, file) {
  const attempts = readAttempts(file);
  const passes = { ...attempts.at(-1) };
  /** Tests that share a key run again if any of them failed. @type {string[]} */
  const failures = [];
  return {
    ignoresProgress: outlet.ignoresProgress,
    emit(type, data) {
      if (data?.details && type === 'test:fail') failures.push(keyOf(data, data.classname, data.name));
      if (data?.details && type === 'test:pass' && !data.skip) {
        const { name = '', details } = data;
        const pass = { name, passed_on_attempt: attempts.length, duration_ms: details.duration_ms };
        passes[keyOf(data, data.classname, name)] ??= pass;
      }
      outlet.emit(type, data);
    },
    close(success) {
      for (const key of failures) delete passes[key];
      fs.writeFileSync(file, JSON.stringify([...attempts, passes], null, 2));
      return outlet.close(success);
    },
  };
}

module.exports = { recall, recording };
