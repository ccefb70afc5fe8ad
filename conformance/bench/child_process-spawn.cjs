// 100 short children with their output collected, and 100 more that are waited for.
const { execFile, execFileSync } = require('child_process');
const run = require('util').promisify(execFile);

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
async function main() {
  let length = 0;
  for (let round = 0; round < 100 * SCALE; round++) {
    length += (await run('echo', [round])).stdout.length + execFileSync('echo', [round]).length;
  }
  console.log(length);
}
main();
