// Runs a program where it has no network but loopback, and sees no process but its own. Needs `unshare` and `ip`.
const { spawn } = require('child_process');
const { run } = require('./measure.cjs');

/** The program is not its namespace's first process, for which the kernel drops the signals that have no handler. */
const UNSHARE = [
  ...(process.getuid() === 0 ? [] : ['--map-root-user']),
  ...'--net --pid --mount-proc --kill-child sh -ec'.split(' '),
  'ip link set dev lo up; "$0" "$@"; true',
];

/** Ends this process if the system does not allow it. */
function insistOnConfinement() {
  const { status, stderr } = run('sh', ['-c', 'unshare "$@"', 'sh', ...UNSHARE, 'true']);
  if (status === 0) return;
  console.error(`Nothing was run, since it cannot be kept to loopback here: ${stderr}`);
  process.exit(2);
}

/**
 * Like `spawn`. Killing the child ends all that it has started.
 * @param {string} program
 * @param {string[]} args
 * @param {import('child_process').SpawnOptions} options
 */
function spawnConfined(program, args, options) {
  return spawn('unshare', [...UNSHARE, program, ...args], { ...options, detached: true, killSignal: 'SIGKILL' });
}

module.exports = { insistOnConfinement, spawnConfined };
