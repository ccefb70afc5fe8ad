// A reporter for mocha that appends one line of JSON for each test to the file that VERDICTS names.
const { appendFileSync } = require('fs');

const { VERDICTS } = process.env;

module.exports = function Verdicts(runner) {
  for (const [event, verdict] of Object.entries({ pass: 'passed', fail: 'failed', pending: 'skipped' })) {
    runner.on(event, (test) => appendFileSync(VERDICTS, `${JSON.stringify({ name: test.fullTitle(), verdict })}\n`));
  }
};
