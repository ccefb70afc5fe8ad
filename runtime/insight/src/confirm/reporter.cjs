// A reporter for node:test and for mocha, which lists the tests that ran in the shape of jest's JSON report.

const { writeFileSync } = require('node:fs');
const { inspect } = require('node:util');

const assertionResults = [];

function note(names, error) {
  const shown = error === undefined ? [] : [typeof error === 'string' ? error : `${error?.message}\n${inspect(error)}`];
  const status = error === undefined ? 'passed' : 'failed';
  assertionResults.push({ ancestorTitles: names.slice(0, -1), title: names.at(-1), status, failureMessages: shown });
}

function save() {
  writeFileSync(`${__dirname}/results.json`, JSON.stringify({ testResults: [{ assertionResults }] }));
}

function forMocha(runner) {
  const namesOf = (test) => (test.parent ? [...namesOf(test.parent), test.title] : []);
  runner.on('pass', (test) => note(namesOf(test)));
  // The failure of a hook belongs to the test that it ran for, or else to its suite.
  const subjectOf = (test) => (test.type === 'hook' ? (test.ctx?.currentTest ?? test.parent) : test);
  runner.on('fail', (test, error) => note(namesOf(subjectOf(test)), error));
  process.on('exit', save);
}

// oxlint-disable-next-line require-yield
async function* forNode(source) {
  const names = [];
  let stderr = '';
  for await (const { type, data } of source) {
    if (type === 'test:stderr') stderr += data.message;
    if (type === 'test:start') names.splice(data.nesting, Infinity, data.name);
    if (type === 'test:diagnostic' && data.message.startsWith('Error: ')) note([], new Error(data.message));
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const { error } = data.details;
    // A file whose process has died says why only on standard error, after the line that points at the place.
    const lastWords = error?.exitCode !== undefined && stderr.split('^\n').at(-1).trim();
    note([...names.slice(0, data.nesting), data.name], lastWords || (error && (error.cause ?? error)));
  }
  save();
}

// It is written out under the name of its runner.
module.exports = __filename.endsWith('mocha.cjs') ? forMocha : forNode;
