// What tracers and wrappers such as execa count on.
const children = require('child_process');
const { tracingChannel } = require('diagnostics_channel');
const { once } = require('events');

async function main() {
  // `spawn` has no such option, so it does not check it.
  console.log(await once(children.spawn('true', [], { maxBuffer: [1, 1, 1] }), 'close'));

  const { execFile } = children;
  children.execFile = (file, ...rest) => console.log('exec goes through execFile:', file) ?? execFile(file, ...rest);
  await once(children.exec('true'), 'close');

  tracingChannel('child_process.spawn').subscribe({
    start: ({ options }) => console.log('start', options.file),
    end: (message) => console.log('end', Object.keys(message)),
    error: ({ error }) => console.log('error', error.code),
  });
  await once(children.spawn('true'), 'close');
  await once(children.spawn('no-such-program'), 'error');
  console.log(children.spawn.length, children.spawnSync.length);
}

main();
