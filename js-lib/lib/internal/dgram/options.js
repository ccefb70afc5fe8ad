// The methods of dgram.Socket that set options, join multicast groups and report on buffers.
const { running } = require('internal/dgram/checks');
const { missingArgs, nodeError } = internalBinding('errors');
const { checkNumber, checkString } = internalBinding('validate');

/** @param {Dgram.Socket} socket @param {string} name @param {number} [size] @returns {number} */
function bufferSize(socket, name, size) {
  const native = running(socket);
  try {
    return native.bufferSize(name === 'recv', size);
  } catch (cause) {
    const { errno, syscall } = /** @type {Required<NodeError>} */ (cause);
    throw require('internal/shared/system-error').systemError('ERR_SOCKET_BUFFER_SIZE', errno, syscall);
  }
}

/** @param {Dgram.Socket} socket @param {string} name @param {number} size */
function setBufferSize(socket, name, size) {
  if (size >>> 0 !== size) throw nodeError('ERR_SOCKET_BAD_BUFFER_SIZE');
  bufferSize(socket, name, size);
}

/**
 * @param {Dgram.Socket} socket @param {string} call @param {unknown} group @param {unknown} device
 * @param {string} [source]
 */
function setMembership(socket, call, group, device, source) {
  const native = running(socket);
  if (!group) throw missingArgs('multicastAddress');
  native.setMembership(call, `${group}`, device ? `${device}` : undefined, source);
}

/**
 * @param {Dgram.Socket} socket @param {string} call @param {string} source @param {unknown} group
 * @param {unknown} device
 */
function setSourceMembership(socket, call, source, group, device) {
  checkString(source, 'sourceAddress');
  checkString(group, 'groupAddress');
  setMembership(socket, call, group, device, source);
}

/** @satisfies {ThisType<Dgram.Socket>} */
const methods = {
  /** @param {unknown} flag */
  setBroadcast(flag) {
    running(this).setOption('setBroadcast', flag ? 1 : 0);
  },

  /** @param {number} ttl */
  setTTL(ttl) {
    checkNumber(ttl, 'ttl');
    running(this).setOption('setTTL', ttl | 0);
    return ttl;
  },

  /** @param {number} ttl */
  setMulticastTTL(ttl) {
    checkNumber(ttl, 'ttl');
    running(this).setOption('setMulticastTTL', ttl | 0);
    return ttl;
  },

  /** @param {unknown} flag */
  setMulticastLoopback(flag) {
    running(this).setOption('setMulticastLoopback', flag ? 1 : 0);
    return flag;
  },

  /** @param {string} interfaceAddress */
  setMulticastInterface(interfaceAddress) {
    const native = running(this);
    checkString(interfaceAddress, 'interfaceAddress');
    native.setMulticastInterface(interfaceAddress);
  },

  /** @param {string} group @param {string} [device] */
  addMembership(group, device) {
    setMembership(this, 'addMembership', group, device);
  },

  /** @param {string} group @param {string} [device] */
  dropMembership(group, device) {
    setMembership(this, 'dropMembership', group, device);
  },

  /** @param {string} source @param {string} group @param {string} [device] */
  addSourceSpecificMembership(source, group, device) {
    setSourceMembership(this, 'addSourceSpecificMembership', source, group, device);
  },

  /** @param {string} source @param {string} group @param {string} [device] */
  dropSourceSpecificMembership(source, group, device) {
    setSourceMembership(this, 'dropSourceSpecificMembership', source, group, device);
  },

  /** @param {number} size */
  setRecvBufferSize(size) {
    setBufferSize(this, 'recv', size);
  },

  /** @param {number} size */
  setSendBufferSize(size) {
    setBufferSize(this, 'send', size);
  },

  getRecvBufferSize() {
    return bufferSize(this, 'recv');
  },

  getSendBufferSize() {
    return bufferSize(this, 'send');
  },

  getSendQueueSize() {
    return running(this).sendQueueSize;
  },

  getSendQueueCount() {
    return running(this).sendQueueCount;
  },
};

module.exports = methods;
