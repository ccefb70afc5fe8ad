// A child that is killed reports the signal, keeps the output it had given, and fails what was still to be written.
const { spawn, spawnSync, exec } = require('child_process');
const { once } = require('events');

async function main() {
  const child = spawn('sh', ['-c', 'printf before; exec sleep 60']);
  const written = new Promise((resolve) => child.stdin.on('error', () => {}).write(Buffer.alloc(4 << 20), resolve));
  console.log(String(await once(child.stdout, 'data')));
  console.log('kill', child.kill('SIGKILL'));
  console.log(await once(child, 'close'), child.killed, child.signalCode, 'again:', child.kill());
  console.log('write failed:', (await written) instanceof Error);

  const { status, signal, stdout } = spawnSync('sh', ['-c', 'printf own; kill -TERM $$']);
  console.log(status, signal, String(stdout));
  exec('exec sleep 60', { timeout: 10, killSignal: 'SIGINT' }, (error) => console.log(JSON.stringify(error)));
}
main();
