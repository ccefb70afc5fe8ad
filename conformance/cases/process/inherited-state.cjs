// Signals that the parent ignored or blocked are reset, and the soft limit on open files is raised to the hard one.
const { execSync, spawn, spawnSync } = require('child_process');
const { shell } = require('../../helpers/shell.cjs');

const ROLES = {
  interrupt() {
    const child = spawn('cat').on('exit', (code, signal) => console.log(code, signal));
    child.on('spawn', () => child.kill('SIGINT') && child.stdin.end());
  },
  wait: () => spawn('true').on('exit', () => console.log('exit')),
  status: () => console.log(spawnSync('sh', ['-c', 'exit 3']).status),
  masks: () => console.log(execSync('exec grep -E "^Sig(Blk|Ign)" /proc/self/status').toString().match(/\w{7}$/gm)),
  limit: () => console.log(execSync('ulimit -Sn').toString().trim()),
};

const withEnv = (flags, role) => `env ${flags} "$RUNTIME" "$CASE" ${role}`;

if (process.argv[2]) ROLES[process.argv[2]]();
else {
  const lines = {
    'started with & in a script': 'again interrupt & wait',
    'SIGCHLD blocked': withEnv('--block-signal=CHLD', 'wait'),
    'SIGCHLD ignored': withEnv('--ignore-signal=CHLD', 'status'),
    "a child's masks": withEnv('--ignore-signal=HUP,USR2,XFSZ --block-signal=TERM', 'masks'),
    'open files': 'ulimit -Sn 100; ulimit -Hn 200; again limit',
  };
  for (const [label, line] of Object.entries(lines)) console.log(`${label}: ${shell(line).stdout.trim()}`);
}
