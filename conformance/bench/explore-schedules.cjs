// 40 runs of a racy script: as schedules of `minode explore`, or on another runtime as one process each.
const { spawnSync } = require('child_process');

const RUNS = Math.ceil(40 * Number(process.env.BENCH_SCALE ?? 1));
const script = require.resolve('../races/lost-update.cjs');
const start = (...args) => spawnSync(process.execPath, [...args, script], { encoding: 'utf8' });

if (process.versions.minode) {
  console.log(JSON.parse(start('explore', '--json', '--jobs=1', `--runs=${RUNS}`).stdout).schedules);
} else {
  console.log(Array.from({ length: RUNS }, () => start()).filter(({ status }) => status === 0).length);
}
