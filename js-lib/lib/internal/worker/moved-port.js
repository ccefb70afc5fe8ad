// Ports inside a `vm` context. As in Node they are no event targets: they have `onmessage`, and need `start()`.

const binding = internalBinding('worker');
const { error, typeError } = internalBinding('errors');
const { realmOf } = require('internal/vm/context');
const { toTransferList } = require('internal/worker/clone');

const PORT = Symbol.for('minode.port');

/** By realm. @type {WeakMap<object, (id: number) => object>} */
const wrappers = new WeakMap();

/**
 * Its text is compiled in the context, so that all it makes belongs there. It may use nothing else of this file.
 * @param {typeof binding} native
 * @param {object} realm
 * @param {symbol} key
 * @param {typeof toTransferList} toList
 */
function definePorts(native, realm, key, toList) {
  class DOMException extends Error {}

  class MessagePort {
    /**
     * @param {unknown} value
     * @param {unknown} [transfer]
     */
    postMessage(value, transfer) {
      try {
        native.post(this[key], value, toList(transfer));
      } catch (thrown) {
        if (thrown?.name !== 'DataCloneError') throw thrown;
        throw Object.assign(new DOMException(thrown.message), { name: thrown.name, code: thrown.code });
      }
    }

    start() {
      native.setStarted(this[key], true);
    }

    close() {
      native.close(this[key]);
    }

    ref() {
      native.setRef(this[key], true);
    }

    unref() {
      native.setRef(this[key], false);
    }
  }

  return function wrapPort(/** @type {number} */ id) {
    const port = Object.defineProperty(new MessagePort(), key, { value: id });
    /** @type {(type: string, data: unknown, ports?: object[]) => void} */
    const dispatch = (type, data, ports = []) => port[`on${type}`]?.({ type, data, target: port, ports: [...ports] });
    native.listen(id, port, dispatch, [realm, wrapPort]);
    port.ref();
    return port;
  };
}

/**
 * @param {any} port
 * @param {object} contextifiedSandbox
 */
function moveMessagePortToContext(port, contextifiedSandbox) {
  if (port?.[PORT] === undefined) {
    throw typeError('ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');
  }
  const realm = realmOf(contextifiedSandbox, 'contextifiedSandbox');
  if (!wrappers.has(realm)) {
    const source = { code: `(${definePorts})`, filename: 'node:moved-port', lineOffset: 0, columnOffset: 0 };
    wrappers.set(realm, internalBinding('vm').run(source, realm, undefined)(binding, realm, PORT, toTransferList));
  }
  const id = binding.reopen(port[PORT]);
  if (typeof id !== 'number') throw error('ERR_CLOSED_MESSAGE_PORT', 'Cannot send data on closed MessagePort');
  return wrappers.get(realm)(id);
}

module.exports = { moveMessagePortToContext };
