// Descriptors that a process inherited, such as the channel of a fork, are not handed on to its own children.
const { execSync, fork } = require('child_process');

if (process.argv[2]) {
  for (const fd of [3, 4]) {
    console.log(`the grandchild has ${fd}:`, execSync(`[ -S /proc/$$/fd/${fd} ] && echo yes || echo no`).toString().trim());
  }
} else {
  fork(__filename, ['child'], { stdio: [0, 1, 2, 'ipc', 'pipe'] }).on('close', (code) => console.log('closed', code));
}
