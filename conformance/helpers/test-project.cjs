// A scratch project whose tests a second process runs, since reports hold durations and paths.
const { spawnSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const { dir } = require('./scratch.cjs');

const PRELUDE = "const { test, describe, it, before, after, beforeEach, afterEach } = require('node:test');\n";

/** Files that end in `.test.cjs` get the functions of `node:test`. */
function write(files) {
  for (const [name, source] of Object.entries(files)) {
    fs.writeFileSync(path.join(dir, name), name.endsWith('.test.cjs') ? PRELUDE + source : source);
  }
}

/** The output without what differs from run to run, and the exit code. */
function run(...args) {
  const { stdout, status } = spawnSync(process.execPath, ['--no-warnings', ...args], { cwd: dir, encoding: 'utf8' });
  const steady = stdout
    .replaceAll(fs.realpathSync(dir), '')
    .replace(/ \([\d.]+ms\)| (time|timestamp|hostname)="[^"]*"|^.*(duration_ms|stack: \||async Promise).*\n/gm, '');
  return `${steady}exit ${status}`;
}

/** Only the verdicts, and the lines that the tests print with `log`. */
function verdicts(...args) {
  const lines = run('--test-reporter=tap', ...args).split('\n');
  return lines.filter((line) => /^ *(ok|not ok|(# )?log|exit)\b/.test(line)).join('\n');
}

module.exports = { dir, run, verdicts, write };
