// Runs `minode explore --test` on each project in a folder, and prints a table of the verdicts and each flaky test.
// The folder holds one checkout for each project, with its packages installed. With --confirm, Node runs the flaky tests for real.
//   node conformance/checks/explore-suites.cjs --projects FOLDER [--only REGEX] [--minode PATH] [--late N] [--confirm NODE]
//     [--reports FOLDER]
const { spawnSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const { readOptions } = require('../helpers/measure.cjs');

const options = readOptions({ projects: '', only: '', late: '', confirm: '', reports: '' });
const absolute = (program) => (program.includes('/') ? path.resolve(program) : program);
const flags = [...(options.late ? ['--late', options.late] : []), ...(options.confirm ? ['--confirm', absolute(options.confirm)] : [])];

function explore(name) {
  const settings = { cwd: path.join(options.projects, name), stdio: ['ignore', 'pipe', 'pipe'], encoding: 'utf8', maxBuffer: 1 << 28 };
  const { stdout, stderr } = spawnSync(absolute(options.minode), ['explore', '--test', '--json', ...flags], settings);
  if (!stdout) throw new Error(`${name}: ${stderr}`);
  if (options.reports) fs.writeFileSync(path.join(options.reports, `${name}.json`), stdout);
  return JSON.parse(stdout);
}

if (!options.projects) throw new Error('Name the folder of projects with --projects');
const COLUMNS = ['Tests', 'Cleared', 'Not covered', 'Fail', 'Flaky', 'Confirmed', 'Schedules', 'Seconds'];
const totals = COLUMNS.map(() => 0);
const findings = [];
const printRow = (name, cells) => console.log(`| ${name} | ${cells.map((cell) => cell.toLocaleString('en')).join(' | ')} |`);

printRow('Project', COLUMNS);
console.log(`|---|${'--:|'.repeat(COLUMNS.length)}`);
for (const name of fs.readdirSync(options.projects).filter((name) => new RegExp(options.only).test(name))) {
  const { tests, counts, schedules, seconds } = explore(name);
  const flaky = tests.filter(({ verdict }) => verdict === 'flaky');
  const confirmed = flaky.filter((test) => test.confirmed).length;
  const row = [tests.length - counts.skipped, counts.passes, counts.uncovered, counts.fails, flaky.length, confirmed, schedules, Math.round(seconds)];
  row.forEach((cell, column) => (totals[column] += cell));
  printRow(name, row);
  findings.push(...flaky.map((test) => [`${name}: ${test.name} (confirmed: ${test.confirmed})`, test.failure, ...test.departures, test.command]));
}
printRow('All', totals);
for (const lines of findings) console.log(`\n${lines.join('\n  ')}`);
