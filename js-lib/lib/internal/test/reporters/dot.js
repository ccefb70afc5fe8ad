// One character for each test, then the failures.

const { failureOf, paint } = require('internal/test/reporters/text');

const NARROWEST = 20;

/** @type {TestFormat} */
function format(write) {
  /** @type {TestEventData[]} */
  const failures = [];
  let column = 0;
  return {
    add(type, data = {}) {
      if (type !== 'test:pass' && type !== 'test:fail') return;
      if (type === 'test:fail') failures.push(data);
      write(type === 'test:pass' ? paint('green', '.') : paint('red', 'X'));
      if (++column < Math.max(process.stdout.columns ?? 0, NARROWEST)) return;
      column = 0;
      write('\n');
    },
    end() {
      write('\n');
      if (failures.length > 0) write(`\n${paint('red', 'Failed tests:')}\n\n`);
      for (const failure of failures) write(failureOf(failure));
    },
  };
}

module.exports = { format };
