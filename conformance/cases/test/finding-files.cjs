// `--test` finds files by their names, and a file that dies counts as a failed test.
const { spawnSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const { dir } = require('../../helpers/scratch.cjs');

const declares = (name) => `require('node:test')('${name}', () => {});`;
for (const [file, source] of Object.entries({
  'a.test.js': declares('by suffix'),
  'b_test.cjs': 'process.exit(3);',
  'helper.js': declares('not a test file'),
  'node_modules/c.test.js': declares('in a package'),
  'test/d.mjs': "import { it } from 'node:test'; it('by folder');",
})) {
  fs.mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
  fs.writeFileSync(path.join(dir, file), source);
}

for (const args of [[], ['*.test.js']]) {
  const options = { cwd: dir, encoding: 'utf8' };
  const { stdout, status } = spawnSync(process.execPath, ['--test', '--test-reporter=tap', ...args], options);
  console.log(stdout.match(/^(ok|not ok|# pass|# fail).*/gm), status);
}
