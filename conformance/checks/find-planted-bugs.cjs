// Explores each racy program and its corrected twin, and counts how often plain Node runs show the bug.
//   node conformance/checks/find-planted-bugs.cjs [--minode PATH] [--node PATH] [--runs 1000]
const fs = require('fs');
const path = require('path');
const { readOptions, run, median } = require('../helpers/measure.cjs');

const { minode, node, runs } = readOptions({ runs: 1000 });
const folder = path.join(__dirname, '../planted-bugs');
const rows = {};

for (const name of fs.readdirSync(folder)) {
  const script = path.join(folder, name);
  const explore = (...args) => JSON.parse(run(minode, ['explore', '--json', ...args]).stdout);
  const twin = explore(script, 'fixed');
  rows[path.parse(name).name] = {
    'found at schedule': explore('--fail-fast', script).outcomes.find((outcome) => outcome.failure)?.foundAt,
    'twin is clean': twin.complete && twin.outcomes.every((outcome) => !outcome.failure),
    'twin schedules': twin.schedules,
    'failing Node runs': Array.from({ length: runs }, () => run(node, [script]).status).filter((code) => code !== 0).length,
  };
}

console.table(rows);
const found = Object.values(rows).map((row) => row['found at schedule'] ?? Infinity);
console.log(`Median schedules to the failure: ${median(found)}. Node ran ${runs} times a program.`);
if (found.includes(Infinity) || !Object.values(rows).every((row) => row['twin is clean'])) process.exitCode = 1;
