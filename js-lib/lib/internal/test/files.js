// `minode --test`: finds test files and runs each in a process of its own.

const childProcess = require('child_process');
const fs = require('fs');
const path = require('path');
const { EVENT_MARK, Printer } = require('internal/test/report');

const DEFAULT_PATTERNS = ['**/{test,test-*,*[._-]test}.{js,cjs,mjs}', '**/test/**/*.{js,cjs,mjs}'];

/** @param {string[]} patterns */
function findFiles(patterns) {
  const exclude = (/** @type {string} */ name) => path.basename(name) === 'node_modules';
  const matches = (patterns.length > 0 ? patterns : DEFAULT_PATTERNS).flatMap((pattern) =>
    fs.existsSync(pattern) ? [pattern] : fs.globSync(pattern, { exclude }),
  );
  return [...new Set(matches.map((file) => path.resolve(file)))].sort();
}

/**
 * A file that declares no test, or that dies, counts as a test itself.
 * @param {string} file
 * @param {InstanceType<typeof Printer>} printer
 */
async function runFile(file, printer) {
  const start = performance.now();
  const flags = process.execArgv.filter((flag) => flag !== '--test');
  const child = childProcess.spawn(process.execPath, [...flags, file], {
    env: { ...process.env, NODE_TEST_CONTEXT: 'child' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = require('internal/events/waiting').once(child, 'close');
  let hasReported = false;
  let hasFailed = false;
  for await (const line of child.stdout ? require('readline').createInterface({ input: child.stdout }) : []) {
    const [output, event] = line.split(EVENT_MARK);
    if (output !== '' || event === undefined) process.stdout.write(`${output}\n`);
    if (event === undefined) continue;
    /** @type {['result' | 'problem', any]} */
    const [kind, detail] = JSON.parse(event);
    hasReported = true;
    hasFailed ||= kind === 'problem' || detail.failure !== undefined;
    printer[kind](detail);
  }
  const [code] = await closed;
  if (hasReported && (code === 0 || hasFailed)) return;
  const failure =
    code === 0 ? undefined : { kind: 'testCodeFailure', message: 'test failed', shown: "'test failed'", stack: [] };
  const outcome = { isSuite: false, children: 0, skip: false, todo: false, diagnostics: [], failure };
  printer.result({
    ...outcome,
    path: [path.relative('', file)],
    duration: performance.now() - start,
    location: `${file}:1:1`,
  });
}

/** @param {string[]} patterns */
async function runTestFiles(patterns) {
  const files = findFiles(patterns);
  if (patterns.length > 0 && files.length === 0) {
    process.stderr.write(`Could not find '${patterns.join(', ')}'\n`);
    process.exitCode = 1;
    return;
  }
  // A child process would be outside the control of the schedule.
  if (internalBinding('util').isRepeatable) {
    const load = internalBinding('module').Module.createRequire(path.resolve('test'));
    for (const file of files) load(file);
    return;
  }
  const printer = new Printer();
  for (const file of files) await runFile(file, printer);
  printer.finish();
}

module.exports = { runTestFiles };
