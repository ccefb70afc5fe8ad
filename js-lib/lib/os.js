const binding = internalBinding('os');

const facts = {
  arch: () => process.arch,
  availableParallelism: () => binding.parallelism(),
  endianness: () => (binding.isBigEndian ? 'BE' : 'LE'),
  freemem: () => binding.memory('MemAvailable'),
  homedir: () => process.env.HOME ?? require('internal/os/details').userInfo().homedir,
  hostname: () => binding.uname()[1],
  machine: () => binding.uname()[4],
  platform: () => process.platform,
  release: () => binding.uname()[2],
  tmpdir: () => (process.env.TMPDIR || process.env.TMP || process.env.TEMP || '/tmp').replace(/(?<=.)\/$/, ''),
  totalmem: () => binding.memory('MemTotal'),
  type: () => binding.uname()[0],
  uptime: () => parseFloat(binding.readText('/proc/uptime')),
  version: () => binding.uname()[3],
};

// So that `${os.hostname}` works as `os.hostname()` does.
for (const fact of Object.values(facts)) Object.assign(fact, { [Symbol.toPrimitive]: () => fact() });

const loadavg = () => binding.readText('/proc/loadavg').split(' ', 3).map(Number);
const os = lazy.functions({ ...facts, loadavg }, 'internal/os/details', [
  'cpus',
  'getPriority',
  'networkInterfaces',
  'setPriority',
  'userInfo',
]);

module.exports = Object.defineProperties(
  Object.assign(os, { constants: binding.constants, EOL: '\n', devNull: '/dev/null' }),
  {
    constants: { writable: false, configurable: false },
    EOL: { writable: false },
    devNull: { writable: false },
  },
);
