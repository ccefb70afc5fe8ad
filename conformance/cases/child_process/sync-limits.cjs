// The synchronous forms feed and drain large pipes at once, and enforce their limits.
const { execSync, spawnSync } = require('child_process');

const input = Buffer.alloc(3 << 20, 'xyz');
console.log('echoed:', spawnSync('cat', { input, maxBuffer: Infinity }).stdout.equals(input));

const summary = ({ error, status, signal }) => console.log(error?.code, status, signal);
summary(spawnSync('yes', { maxBuffer: 100, killSignal: 'SIGKILL' }));
summary(spawnSync('sleep', ['60'], { timeout: 10 }));
summary(spawnSync('sleep', ['60'], { timeout: 10, stdio: 'ignore' }));
summary(spawnSync('true', { input }));
try {
  execSync('echo out; echo err >&2; exit 3', { stdio: 'pipe', encoding: 'utf8' });
} catch ({ message, status, output }) {
  console.log({ message, status, output });
}
