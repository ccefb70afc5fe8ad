// The methods of dgram.Socket that set options, join multicast groups and report on buffers.
const { running, throwIfFailed } = require('internal/dgram/checks');
const { missingArgs, typeError } = internalBinding('errors');
const { checkNumber, checkString } = internalBinding('validate');

/**
 * @param {any} socket
 * @param {string} name
 * @param {number} [size]
 * @returns {number}
 */
function bufferSize(socket, name, size) {
  const outcome = running(socket).bufferSize(name === 'recv', size);
  if (outcome >= 0) return outcome;
  const { systemError } = require('internal/net/errors');
  throw systemError('ERR_SOCKET_BUFFER_SIZE', 'Could not get or set buffer size', outcome, `uv_${name}_buffer_size`);
}

/** @param {any} socket @param {string} name @param {number} size */
function setBufferSize(socket, name, size) {
  if (size >>> 0 !== size) throw typeError('ERR_SOCKET_BAD_BUFFER_SIZE', 'Buffer size must be a positive integer');
  bufferSize(socket, name, size);
}

/** @param {any} socket @param {string} call @param {number} value */
function setOption(socket, call, value) {
  throwIfFailed(running(socket).setOption(call, value), call);
}

/**
 * @param {any} socket
 * @param {string} call
 * @param {unknown} group
 * @param {unknown} device
 * @param {string} [source]
 */
function setMembership(socket, call, group, device, source) {
  const native = running(socket);
  if (!group) throw missingArgs('multicastAddress');
  throwIfFailed(
    native.setMembership(call.startsWith('add'), `${group}`, device ? `${device}` : undefined, source),
    call,
  );
}

/**
 * @param {any} socket
 * @param {string} call
 * @param {string} source
 * @param {unknown} group
 * @param {unknown} device
 */
function setSourceMembership(socket, call, source, group, device) {
  checkString(source, 'sourceAddress');
  checkString(group, 'groupAddress');
  setMembership(socket, call, group, device, source);
}

module.exports = {
  /** @param {unknown} flag */
  setBroadcast(flag) {
    setOption(this, 'setBroadcast', flag ? 1 : 0);
  },

  /** @param {number} ttl */
  setTTL(ttl) {
    checkNumber(ttl, 'ttl');
    setOption(this, 'setTTL', ttl | 0);
    return ttl;
  },

  /** @param {number} ttl */
  setMulticastTTL(ttl) {
    checkNumber(ttl, 'ttl');
    setOption(this, 'setMulticastTTL', ttl | 0);
    return ttl;
  },

  /** @param {unknown} flag */
  setMulticastLoopback(flag) {
    setOption(this, 'setMulticastLoopback', flag ? 1 : 0);
    return flag;
  },

  /** @param {string} interfaceAddress */
  setMulticastInterface(interfaceAddress) {
    const native = running(this);
    checkString(interfaceAddress, 'interfaceAddress');
    throwIfFailed(native.setMulticastInterface(interfaceAddress), 'setMulticastInterface');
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
