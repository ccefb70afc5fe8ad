// Statements from Node's documentation of `process` and `os` that are easy to miss.
const os = require('os');
const { attempt } = require('../../helpers/attempt.cjs');
const { run } = require('../../helpers/scratch.cjs');

run('exit with no code', 'process.exitCode = 3; process.exit()');
run('exit with undefined', 'process.exitCode = 3; process.exit(undefined)');
run(
  'a signal that could be a fault',
  `process.once('SIGSEGV', (name) => console.log(name) ?? clearInterval(timer)).on('SIGILL', () => {}).on('SIGFPE', () => {});
  const timer = setInterval(() => {}, 1000);
  process.kill(process.pid, 'SIGSEGV');`,
);
run(
  'the title that ps shows',
  `process.title = 'short';
  console.log(process.title, require('fs').readFileSync('/proc/self/cmdline', 'utf8').split('\\0')[0]);`,
);

const flags = process.allowedNodeEnvironmentFlags;
const { size } = flags;
flags.add('--mine').delete('-r');
flags.clear();
console.log(
  flags.size === size,
  ['-r', 'r', '--require=a', 'no_warnings', '-e', '---require', '--mine'].filter((flag) => flags.has(flag)),
);

console.log(['pid', 'platform', 'arch', 'version', 'argv0'].map((name) => Reflect.set(process, name, 1)));
console.log(process.debugPort, process.domain, process.emitWarning.length);
attempt(() => process.loadEnvFile(1));
attempt(() => os.setPriority());
attempt(() => os.getPriority(2 ** 30));
