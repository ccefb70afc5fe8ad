// The functions of `os` that take arguments or build records.

const binding = internalBinding('os');
const { checkInt32 } = internalBinding('validate');

const MILLISECONDS_PER_TICK = 10;

/** Gives the failure of `call` the form that it has in `os`. @template T @param {() => T} call */
function ask(call) {
  try {
    return call();
  } catch (error) {
    const { errno, syscall } = /** @type {NodeError} */ (error);
    throw errno && syscall
      ? require('internal/shared/system-error').systemError('ERR_SYSTEM_ERROR', errno, syscall)
      : error;
  }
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
function getPriority(pid) {
  return ask(() => binding.getPriority(checkInt32(pid === undefined ? 0 : pid, 'pid')));
}

/** @param {number} pid Or the priority, for this process. @param {number} [priority] */
function setPriority(pid, priority) {
  const [target, value] = priority === undefined ? [0, pid] : [pid, priority];
  ask(() => binding.setPriority(checkInt32(target, 'pid'), checkInt32(value, 'priority', -20, 19)));
}

/** @param {{ encoding?: string }} [options] */
function userInfo(options) {
  const encoding = options?.encoding;
  const { uid, gid, username, homedir, shell } = ask(binding.userEntry);
  const show = (/** @type {Buffer} */ bytes) =>
    encoding === 'buffer' ? bytes : bytes.toString(Buffer.isEncoding(encoding) ? encoding : 'utf8');
  return { __proto__: null, uid, gid, username: show(username), homedir: show(homedir), shell: show(shell) };
}

module.exports = { cpus, networkInterfaces, getPriority, setPriority, userInfo };
