// Mocha's own command, with several reporters and in parallel, on tests that pass and fail in the usual ways.
const { spawnSync } = require('child_process');

const COMMAND_LINES = [
  'fixtures/passing.cjs fixtures/passing.mjs',
  'fixtures/failing.cjs',
  'fixtures/passing.cjs --reporter tap --grep promise --check-leaks',
  'fixtures/failing.cjs --reporter dot --bail',
  'fixtures/passing.* --parallel --jobs 2 --reporter min',
  '--version',
];

/**
 * Leaves out durations, and of a stack keeps the positions in the tests. The names are not compared, since V8 takes
 * them from a call's receiver (`Context.<anonymous>`), which minode cannot see.
 */
function steady(text) {
  return text
    .replace(/ \(\d+m?s\)/g, '')
    .replace(/^ +at (?!.*fixtures).*\n|^ *\n/gm, '')
    .replace(/^ +at .*(fixtures.*\d)\)?$/gm, '    at $1');
}

for (const line of COMMAND_LINES) {
  const args = [require.resolve('mocha/bin/mocha.js'), '--slow', '1m', '--timeout', '1m', ...line.split(' ')];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  console.log(`$ mocha ${line}\n${steady(stdout)}stderr: ${stderr}\nexit: ${status}`);
}
