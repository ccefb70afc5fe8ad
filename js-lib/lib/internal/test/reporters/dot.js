// One character for each test, then the failures.

const { failureOf, paint } = require('internal/test/reporters/text');

const NARROWEST = 20;

/** @param {AsyncIterable<TestEvent>} source */
async function* dot(source) {
  const failures = [];
  let column = 0;
  for await (const { type, data } of source) {
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    if (type === 'test:fail') failures.push(data);
    yield type === 'test:pass' ? paint('green', '.') : paint('red', 'X');
    if (++column < Math.max(process.stdout.columns ?? 0, NARROWEST)) continue;
    column = 0;
    yield '\n';
  }
  yield '\n';
  if (failures.length > 0) yield `\n${paint('red', 'Failed tests:')}\n\n`;
  for (const failure of failures) yield failureOf(failure);
}

module.exports = { dot };
