// A full disk is an error for a write to stdout, and passes for a single log. Needs /dev/full.
const { shell } = require('../../helpers/shell.cjs');

if (process.argv[2] === 'log') {
  console.log('lost');
} else if (process.argv[2] === 'write') {
  process.stdout.on('error', (error) => console.error(error.message, error.syscall)).write('lost');
} else {
  for (const role of ['log', 'write']) {
    const { status, stderr } = shell(`again ${role} >/dev/full`);
    console.log(role, status, JSON.stringify(stderr));
  }
}
