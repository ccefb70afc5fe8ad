// Runs each project's own tests with its own runner on Node, then with `minode --test`, and compares the verdicts.
// The folder holds one checkout for each project, with its packages installed. Their tests run for real: read them first.
//   node conformance/checks/suites/compare.cjs --projects FOLDER [--only REGEX] [--minode PATH] [--node PATH]
//     [--references FOLDER]
// With --references, the original runners' verdicts are kept there and not asked for again.
const { spawnSync } = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { readOptions } = require('../../helpers/measure.cjs');

const options = readOptions({ projects: '', only: '', references: '' });
const REQUIRED_SHARE = 0.97;
const TIME_LIMIT = 10 * 60_000;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'minode-suites-'));
const output = path.join(scratch, 'output');
const absolute = (program) => (program.includes('/') ? path.resolve(program) : program);
const [minode, node] = [options.minode, options.node].map(absolute);
const ours = ['--test', `--test-reporter=${path.join(__dirname, 'verdicts.mjs')}`, `--test-reporter-destination=${output}`];

// The runners, and the tests that start `node`, must find the reference under that name.
fs.symlinkSync(spawnSync(node, ['-p', 'process.execPath'], { encoding: 'utf8' }).stdout.trim(), path.join(scratch, 'node'));

function run(folder, program, args) {
  fs.rmSync(output, { force: true });
  const PATH = [scratch, path.join(folder, 'node_modules/.bin'), process.env.PATH].join(':');
  return spawnSync(program, args, { cwd: folder, env: { ...process.env, PATH }, stdio: 'ignore', timeout: TIME_LIMIT });
}

const readManifest = (folder) => JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
const readOutput = () => (fs.existsSync(output) ? fs.readFileSync(output, 'utf8') : '');
const readLines = () => readOutput().split('\n').filter(Boolean).map((line) => JSON.parse(line));

/** The command with which the project's scripts start a runner, without what measures coverage or checks types. */
function commandOf(folder, kind) {
  const { scripts = {} } = readManifest(folder);
  const commands = [scripts.test ?? '', ...Object.values(scripts)].flatMap((script) => script.split('&&'));
  const [, lead = '', args = ''] = commands.map((command) => new RegExp(`^(?!echo )(.*[ /]|)${kind}( .*|)$`).exec(command.trim())).find(Boolean) ?? [];
  const variables = lead.split(' ').filter((word) => /^[A-Z_]+=/.test(word));
  return [...variables, kind, args.replace(/ --(coverage|typecheck|run\b|reporter \w+)/g, '')].join(' ');
}

function readJestReport() {
  const tests = JSON.parse(readOutput()).testResults.flatMap((file) => file.assertionResults);
  return tests.map(({ ancestorTitles, title, status }) => ({
    name: [...ancestorTitles, title].join(' '),
    verdict: status === 'passed' || status === 'failed' ? status : 'skipped',
  }));
}

const ORIGINALS = {
  node(folder) {
    run(folder, node, ours);
    return readLines();
  },
  jest(folder) {
    run(folder, 'sh', ['-c', `${commandOf(folder, 'jest')} --coverage=false --json --outputFile=${output}`]);
    return readJestReport();
  },
  vitest(folder) {
    run(folder, 'sh', ['-c', `${commandOf(folder, 'vitest')} --run --reporter=json --outputFile=${output}`]);
    return readJestReport();
  },
  mocha(folder) {
    const reporter = path.join(__dirname, 'mocha-verdicts.cjs');
    // Node would strip the types itself before ts-node saw the files.
    const flags = 'ts-node' in readManifest(folder).devDependencies ? '--no-experimental-strip-types' : '';
    run(folder, 'sh', ['-c', `NODE_OPTIONS=${flags} VERDICTS=${output} ${commandOf(folder, 'mocha')} --reporter ${reporter}`]);
    return readLines();
  },
};

function originalVerdicts(folder, kind) {
  const kept = options.references && path.join(options.references, `${path.basename(folder)}.json`);
  if (kept && fs.existsSync(kept)) return JSON.parse(fs.readFileSync(kept, 'utf8'));
  const verdicts = ORIGINALS[kind](folder);
  if (verdicts.length === 0) throw new Error(`${kind} reported no test in ${folder}`);
  if (kept) fs.writeFileSync(kept, JSON.stringify(verdicts));
  return verdicts;
}

/** The original's tests for which minode has no test of the same name and verdict, and minode's failures that are left over. */
function differences(originals, found) {
  const byName = Map.groupBy(found, ({ name }) => name.trim());
  const take = (name, fits) => {
    const candidates = byName.get(name.trim()) ?? [];
    const index = candidates.findIndex(fits);
    return index === -1 ? undefined : candidates.splice(index, 1)[0];
  };
  const unmatched = originals.filter(({ name, verdict }) => !take(name, (other) => other.verdict === verdict));
  const differing = unmatched.map((original) => ({ original, own: take(original.name, () => true) }));
  return { differing, extra: [...byName.values()].flat() };
}

function compare(folder) {
  const { devDependencies = {} } = readManifest(folder);
  const kind = ['vitest', 'jest', 'mocha'].find((runner) => runner in devDependencies) ?? 'node';
  const originals = originalVerdicts(folder, kind);
  const start = performance.now();
  run(folder, minode, ours);
  const seconds = (performance.now() - start) / 1000;
  const { differing, extra } = differences(originals, readLines());
  const brief = (error) => (error ? `: ${error.split('\n').slice(0, 3).join(' ').slice(0, 300)}` : '');
  for (const { original, own } of differing) console.error(`  ${original.name}: ${original.verdict}, but ${own?.verdict ?? 'missing'}${brief(own?.error)}`);
  for (const { name, verdict, error } of extra) console.error(`  ${name}: only in minode, ${verdict}${brief(error)}`);
  const passed = originals.filter(({ verdict }) => verdict === 'passed').length;
  return { kind, tests: originals.length, passed, same: originals.length - differing.length, seconds };
}

try {
  if (!options.projects) throw new Error('Name the folder of projects with --projects');
  const names = fs.readdirSync(options.projects).filter((name) => new RegExp(options.only).test(name));
  const total = { tests: 0, same: 0 };
  console.log('| Project | Runner | Tests | Pass on Node | Same verdict | Seconds |\n|---|---|---|---|---|---|');
  for (const name of names) {
    const { kind, tests, passed, same, seconds } = compare(path.resolve(options.projects, name));
    console.log(`| ${name} | ${kind} | ${tests} | ${passed} | ${same} | ${seconds.toFixed(1)} |`);
    total.tests += tests;
    total.same += same;
  }
  const share = total.same / total.tests;
  console.log(`\n${names.length} projects: the same verdict for ${total.same} of ${total.tests} tests (${(share * 100).toFixed(1)}%)`);
  process.exitCode = share >= REQUIRED_SHARE ? 0 : 1;
} finally {
  fs.rmSync(scratch, { recursive: true });
}
