const binding = internalBinding('os');

/** @param {string} field A line of `/proc/meminfo`. */
function memory(field) {
  return Number(new RegExp(`^${field}: *(\\d+)`, 'm').exec(binding.readText('/proc/meminfo'))?.[1] ?? 0) * 1024;
}

/** @type {any} */
const os = {
  arch: () => process.arch,
  availableParallelism: () => binding.parallelism(),
  endianness: () => (binding.isBigEndian ? 'BE' : 'LE'),
  freemem: () => memory('MemAvailable'),
  homedir: () => process.env.HOME ?? require('internal/os/details').userInfo().homedir,
  hostname: () => binding.uname()[1],
  machine: () => binding.uname()[4],
  platform: () => process.platform,
  release: () => binding.uname()[2],
  tmpdir: () => (process.env.TMPDIR || process.env.TMP || process.env.TEMP || '/tmp').replace(/(?<=.)\/$/, ''),
  totalmem: () => memory('MemTotal'),
  type: () => binding.uname()[0],
  uptime: () => parseFloat(binding.readText('/proc/uptime')),
  version: () => binding.uname()[3],
};

// So that `${os.hostname}` works as `os.hostname()` does.
for (const fact of Object.values(os)) fact[Symbol.toPrimitive] = () => fact();

os.loadavg = () => binding.readText('/proc/loadavg').split(' ', 3).map(Number);
lazy.functions(os, 'internal/os/details', ['cpus', 'getPriority', 'networkInterfaces', 'setPriority', 'userInfo']);

module.exports = Object.defineProperties(os, {
  constants: { value: binding.constants, enumerable: true },
  EOL: { value: '\n', enumerable: true, configurable: true },
  devNull: { value: '/dev/null', enumerable: true, configurable: true },
});
