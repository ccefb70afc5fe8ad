// A signal has its default action again once its last listener is gone.
const { spawn, spawnSync } = require('child_process');
const { once } = require('events');

const signal = process.argv[2];
if (signal) {
  const listener = () => {};
  process.on(signal, listener).off(signal, listener).kill(process.pid, signal);
  process.once(signal, () => console.log('heard again') ?? process.stdin.destroy()).kill(process.pid, signal);
  process.stdin.resume();
} else {
  (async () => {
    for (const name of ['SIGINT', 'SIGPIPE', 'SIGIO', 'SIGPWR', 'SIGSTKFLT', 'SIGALRM']) {
      console.log(name, spawnSync(process.execPath, [__filename, name]).signal);
    }
    const child = spawn(process.execPath, [__filename, 'SIGWINCH'], { stdio: ['pipe', 'inherit', 'inherit'] });
    console.log('SIGWINCH', await once(child, 'exit'));
  })();
}
