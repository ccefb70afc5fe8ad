// Each value of --unhandled-rejections, with a reason that is no error and a handler that comes late.
const { spawnSync } = require('child_process');

const source = `
  process.on('warning', ({ name }) => console.log(name));
  process.on('uncaughtException', (error, origin) => console.log(error.code, origin));
  const promise = Promise.reject(7);
  setImmediate(() => promise.catch(() => {}));`;

for (const mode of ['throw', 'strict', 'warn', 'warn-with-error-code', 'none']) {
  const { stdout, status } = spawnSync(process.execPath, [`--unhandled-rejections=${mode}`, '-e', source], { encoding: 'utf8' });
  console.log(mode, status, stdout.trim().split('\n'));
}
