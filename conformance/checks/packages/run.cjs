// Uses popular npm packages on minode and on Node, runs some packages' own tests on both, and compares the outputs.
//   node conformance/checks/packages/run.cjs [--minode PATH] [--node PATH] [--folder PATH] [--only REGEX]
// The pinned packages are installed in the folder, which is kept for the next run, along with each output.
const fs = require('fs');
const os = require('os');
const path = require('path');
const install = require('../../helpers/install.cjs');
const { readOptions, run } = require('../../helpers/measure.cjs');

const PATIENCE_MS = 600_000;

/**
 * The packages that ship their tests, and which files to run. Left out are those that race timers, write gigabytes or
 * need further packages, and avvio's `expose`, which wants V8's wording for assigning to a property that has no setter.
 */
const SUITES = {
  avvio: /^test\/(?!.*timeout|expose).*\.test\.js$/,
  minimist: /^test\/.*\.js$/,
  qs: /^test\/(parse|stringify|utils)\.js$/,
  'sonic-boom': /^test\/(?!periodicflush|sync|write).*\.test\.js$/,
  split2: /^test\.js$/,
};

/** qs adds a test if `Intl` has this optional legacy symbol, which minode's lacks. */
const ONLY_ON_NODE = 'Symbol(IntlLegacyConstructedSymbol)';

/** What is the same in every report of tape or node:test: the verdict on each test, without its number or duration. */
function verdictsIn(report) {
  const verdicts = report.match(/^ *((not )?ok|✔|✖) .*/gm)?.filter((line) => !line.includes(ONLY_ON_NODE)) ?? [];
  return verdicts.map((line) => line.replace(/(?<=ok) \d+| \([\d.]+ms\)/, '')).join('\n');
}

const options = readOptions({ folder: path.join(os.homedir(), '.cache/minode/packages'), only: '' });
const folder = path.resolve(options.folder);

/** The scripts run from a copy below the installed packages, so that `require` and `import` find those as usual. */
function listChecks() {
  for (const part of ['checks/packages/uses', 'helpers', 'cases/dns/helpers']) {
    fs.cpSync(path.join(__dirname, '../..', part), path.join(folder, part), { recursive: true });
  }
  const uses = path.join(folder, 'checks/packages/uses');
  const scripts = fs.readdirSync(path.join(__dirname, 'uses')).filter((name) => path.extname(name));
  return [
    ...scripts.map((script) => ({ name: path.parse(script).name, cwd: uses, files: [script] })),
    ...Object.entries(SUITES).map(([name, pattern]) => {
      const cwd = path.join(folder, 'node_modules', name);
      const files = fs.readdirSync(cwd, { recursive: true }).filter((file) => pattern.test(file));
      return { name: `${name}-tests`, cwd, files: files.sort(), summarise: verdictsIn };
    }),
  ];
}

function observe(runtime, { name, cwd, files, summarise = String }) {
  const program = options[runtime].includes(path.sep) ? path.resolve(options[runtime]) : options[runtime];
  const start = performance.now();
  const results = files.map((file) => run(program, [file], { cwd, timeout: PATIENCE_MS }));
  const ms = Math.round(performance.now() - start);
  const output = results
    .map(({ stdout, stderr, status }) => `${summarise(stdout + stderr)}\nexit: ${status}\n`)
    .join('');
  fs.writeFileSync(path.join(folder, `${name}.${runtime}.txt`), output);
  return { output, ms, hasPassed: results.every(({ status }) => status === 0) };
}

function compare(check) {
  const [expected, actual] = [observe('node', check), observe('minode', check)];
  const verdict = expected.output === actual.output ? 'same' : 'differs';
  return {
    verdict: expected.hasPassed ? verdict : 'fails on Node',
    lines: expected.output.split('\n').length,
    'Node ms': expected.ms,
    'minode ms': actual.ms,
  };
}

install(__dirname, folder);
const checks = listChecks().filter(({ name }) => new RegExp(options.only).test(name));
const rows = Object.fromEntries(checks.map((check) => [check.name, compare(check)]));
console.table(rows);
const failed = Object.keys(rows).filter((name) => rows[name].verdict !== 'same');
for (const name of failed) console.log(`See: diff ${path.join(folder, name)}.{node,minode}.txt`);
if (failed.length > 0 || checks.length === 0) process.exitCode = 1;
