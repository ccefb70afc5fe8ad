// What can go wrong at the start is reported with Node's code, however many descriptors the child is given.
const { spawn, spawnSync } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const path = require('path');
const { dir } = require('../../helpers/scratch.cjs');

fs.writeFileSync(path.join(dir, 'plain'), 'echo no shebang "$1"', { mode: 0o755 });
fs.writeFileSync(path.join(dir, 'locked'), '', { mode: 0o644 });
function run(file, args, options) {
  const { error, stdout } = spawnSync(file, args, options);
  console.log(error?.code ?? String(stdout).trim());
}
run('plain', ['by name'], { env: { PATH: dir } });
run('./plain', ['from cwd'], { cwd: dir });
run('locked', [], { env: { PATH: dir } });
run('sh', [], { env: { PATH: dir } });
run('true', [], { cwd: path.join(dir, 'missing') });
run('sh', ['-c', 'echo $0'], { argv0: 'renamed' });

async function main() {
  const stdio = Array(40).fill('pipe');
  console.log((await once(spawn('/no/such/program', { stdio }), 'error'))[0].code);
  const child = spawn('sh', ['-c', 'echo nine >&9; cat <&3 >&4'], { stdio });
  child.stdio[3].end('three to four');
  console.log((await Promise.all([9, 4].map((fd) => child.stdio[fd].toArray()))).map(String));
}
main();
