// process.exit joins the pool, so a job stuck on a pipe delays the exit until it is released.
const fs = require('fs');
const path = require('path');
const { dir, run } = require('../../helpers/scratch.cjs');

run('exit', `const fs = require('fs'), cp = require('child_process'), fifo = __dirname + '/f';
  cp.execFileSync('mkfifo', [fifo]);
  fs.open(fifo, 'r', () => console.log('callback'));
  cp.spawn('sh', ['-c', 'sleep 0.3; : >"$0.mark"; exec 3<>"$0"', fifo], { stdio: 'ignore' });
  setTimeout(() => process.exit(3), 20);`);
console.log('released before the process ended:', fs.existsSync(path.join(dir, 'f.mark')));
