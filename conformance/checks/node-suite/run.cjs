// Scores a runtime on the listed files of test/parallel, in a checkout of Node v24.12.0.
//   minode conformance/checks/node-suite/run.cjs --checkout DIR [--list core] [--only REGEX] [--minode PATH]
// `only` is matched against GROUP/FILE.
const { once } = require('events');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { insistOnConfinement, spawnConfined } = require('../../helpers/confined.cjs');
const { readOptions } = require('../../helpers/measure.cjs');
const { dir } = require('../../helpers/scratch.cjs');
const { together } = require('../../helpers/together.cjs');

const options = readOptions({ checkout: '', list: 'core', only: '', seconds: 20, jobs: os.availableParallelism() });
const folder = path.resolve(options.checkout, 'test/parallel');

/** These stop the suite's own harness from starting the test again with its flags, and from listing Node's globals. */
const HARNESS_SETTINGS = { NODE_SKIP_FLAG_CHECK: '1', NODE_TEST_KNOWN_GLOBALS: '0', NO_COLOR: '1' };

/** @returns {{ group: string, file: string, fault?: string }[]} */
function readList() {
  const sections = fs.readFileSync(path.join(__dirname, `${options.list}.txt`), 'utf8').split('[').slice(1);
  return sections.flatMap((section) => {
    const [group, ...files] = section.trim().split(/[\]\s]+/);
    return files.map((file) => ({ group, file }));
  });
}

/**
 * @param {string} file
 * @returns {Promise<string | undefined>} why it failed, if it did
 */
async function faultOf(file) {
  const script = path.join(folder, file);
  const flags = /^\/\/ Flags:(.*)/m.exec(fs.readFileSync(script, 'utf8'))?.[1].match(/\S+/g) ?? [];
  const home = fs.mkdtempSync(path.join(dir, 'test-'));
  const log = `${home}.log`;
  const output = fs.openSync(log, 'a');
  const child = spawnConfined(path.resolve(options.minode), [...flags, script], {
    cwd: options.checkout,
    env: { ...process.env, ...HARNESS_SETTINGS, NODE_TEST_DIR: home },
    stdio: ['ignore', output, output],
    timeout: options.seconds * 1000,
  });
  const [code] = await once(child, 'exit');
  fs.closeSync(output);
  const text = fs.readFileSync(log, 'latin1');
  for (const each of [home, log]) fs.rmSync(each, { recursive: true, force: true });
  if (child.killed) return 'timed out';
  if (code !== 0) return `exit ${code} ${/^\w*Error\b.{0,140}/m.exec(text)?.[0] ?? ''}`;
  return /^1\.\.0 # Skipped/m.test(text) ? 'skipped itself' : undefined;
}

/**
 * @param {string} group
 * @param {{ fault?: string }[]} tests
 */
function printScore(group, tests) {
  const passed = tests.filter((test) => !test.fault).length;
  const share = ((100 * passed) / tests.length).toFixed(1);
  console.log(group.padEnd(16), `${passed} of ${tests.length}`.padStart(12), `${share}%`.padStart(7));
}

/** @param {string} problem */
function refuse(problem) {
  console.error(problem);
  process.exit(2);
}

async function main() {
  if (!options.checkout || !fs.existsSync(folder)) refuse("--checkout has to name a folder with Node's test/parallel");
  insistOnConfinement();
  const tests = readList().filter(({ group, file }) => new RegExp(options.only).test(`${group}/${file}`));
  if (tests.length === 0) refuse('--only matches no test');

  await together(tests, options.jobs, async (test) => {
    test.fault = await faultOf(test.file);
    if (test.fault) console.log(`${test.group}/${test.file}: ${test.fault}`);
  });
  for (const [group, members] of Map.groupBy(tests, (test) => test.group)) printScore(group, members);
  printScore('all', tests);
}

main();
