// Each test and hook starts in the same microtask as on Node, and a tick comes between the same ones.
const { spawnSync } = require('child_process');

const args = ['--test-reporter=tap', '--test-reporter-destination=stderr', require.resolve('./fixtures/pace.cjs')];
console.log(spawnSync(process.execPath, args, { encoding: 'utf8' }).stdout);
