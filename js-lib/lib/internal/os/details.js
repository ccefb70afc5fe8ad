// The functions of `os` that take arguments or build records.

const binding = internalBinding('os');
const { errnoMessage, errnoName, nodeError } = internalBinding('errors');
const { checkInt32 } = internalBinding('validate');

const MILLISECONDS_PER_TICK = 10;
const ENOENT = -2;

/**
 * @param {number} errno
 * @param {string} syscall
 */
function systemError(errno, syscall) {
  const info = { errno, code: errnoName(errno), message: errnoMessage(errno), syscall };
  const failure = nodeError(
    'ERR_SYSTEM_ERROR',
    `A system error occurred: ${syscall} returned ${info.code} (${info.message})`,
  );
  Object.defineProperty(failure, 'name', { value: 'SystemError', writable: true, configurable: true });
  return Object.assign(failure, { info, errno, syscall });
}

function cpus() {
  const models = Array.from(binding.readText('/proc/cpuinfo').matchAll(/^model name\s*: (.*)/gm), (match) => match[1]);
  return Array.from(binding.readText('/proc/stat').matchAll(/^cpu(\d+) (.*)/gm), ([, id, ticks], index) => {
    const [user, nice, sys, idle, , irq] = ticks.split(' ').map((count) => Number(count) * MILLISECONDS_PER_TICK);
    const kilohertz = Number(binding.readText(`/sys/devices/system/cpu/cpu${id}/cpufreq/scaling_cur_freq`));
    return {
      model: models[index] ?? 'unknown',
      speed: Math.floor(kilohertz / 1000),
      times: { user, nice, sys, idle, irq },
    };
  });
}

function networkInterfaces() {
  /** @type {Record<string, object[]>} */
  const interfaces = {};
  for (const [name, address, netmask, prefix, internal, scopeid] of binding.interfaceAddresses()) {
    const mac = binding.readText(`/sys/class/net/${name.split(':')[0]}/address`).trim() || '00:00:00:00:00:00';
    const isV6 = address.includes(':');
    const entry = { address, netmask, family: isV6 ? 'IPv6' : 'IPv4', mac, internal, cidr: `${address}/${prefix}` };
    (interfaces[name] ??= []).push(isV6 ? { ...entry, scopeid } : entry);
  }
  return interfaces;
}

/** @param {number} [pid] */
function getPriority(pid = 0) {
  const [errno, priority] = binding.getPriority(checkInt32(pid, 'pid'));
  if (errno !== 0) throw systemError(errno, 'uv_os_getpriority');
  return priority;
}

/**
 * @param {number} [pid] Or the priority, for this process.
 * @param {number} [priority]
 */
function setPriority(pid = 0, priority) {
  const [target, value] = priority === undefined ? [0, pid] : [pid, priority];
  const errno = binding.setPriority(checkInt32(target, 'pid'), checkInt32(value, 'priority', -20, 19));
  if (errno !== 0) throw systemError(errno, 'uv_os_setpriority');
}

/** @param {{ encoding?: string }} [options] */
function userInfo(options) {
  const encoding = options?.encoding;
  const entry = binding.userEntry();
  if (entry == null) throw systemError(ENOENT, 'uv_os_get_passwd');
  const [uid, gid, texts] = entry;
  const [username, homedir, shell] = texts.map((bytes) =>
    encoding === 'buffer' ? bytes : bytes.toString(Buffer.isEncoding(encoding) ? encoding : 'utf8'),
  );
  return { __proto__: null, uid, gid, username, homedir, shell };
}

module.exports = { cpus, networkInterfaces, getPriority, setPriority, userInfo };
