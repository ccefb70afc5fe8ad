// Ports inside a `vm` context. As in Node they are no event targets: they have `onmessage`, and need `start()`.

const binding = internalBinding('worker');
const { nodeError } = internalBinding('errors');
const { realmOf } = require('internal/vm/context');
const { toTransferList } = require('internal/worker/clone');
const { findId } = require('internal/worker/port');

const PORT = Symbol.for('minode.port');

/** By realm. @type {WeakMap<object, (id: number) => object>} */
const wrappers = new WeakMap();

/**
 * Its text is compiled in the context, so that all it makes belongs there. It may use nothing else of this file.
 * @param {typeof binding} native @param {object} realm @param {symbol} key @param {typeof toTransferList} toList
 */
function definePorts(native, realm, key, toList) {
  class DOMException extends Error {}

  /** @param {object} port @returns {number} */
  const idOf = (port) => Reflect.get(port, key);

  class MessagePort {
    /** @param {unknown} value @param {unknown} [transfer] */
    postMessage(value, transfer) {
      try {
        native.post(idOf(this), value, toList(transfer));
      } catch (thrown) {
        const { name, message, code } = Object(thrown);
        throw name === 'DataCloneError' ? Object.assign(new DOMException(message), { name, code }) : thrown;
      }
    }

    start() {
      native.setStarted(idOf(this), true);
    }

    close() {
      native.close(idOf(this));
    }

    ref() {
      native.setRef(idOf(this), true);
    }

    unref() {
      native.setRef(idOf(this), false);
    }
  }

  return function wrapPort(/** @type {number} */ id) {
    const port = Object.defineProperty(new MessagePort(), key, { value: id });
    /** @type {(type: string, data: unknown, ports?: object[]) => void} */
    const dispatch = (type, data, ports = []) => {
      Reflect.get(port, `on${type}`)?.call(port, { type, data, target: port, ports: [...ports] });
    };
    native.listen(id, port, dispatch, [realm, wrapPort]);
    port.ref();
    return port;
  };
}

/** @param {object} port @param {object} contextifiedSandbox */
function moveMessagePortToContext(port, contextifiedSandbox) {
  const old = findId(port);
  if (old === undefined) {
    throw nodeError('ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');
  }
  const realm = realmOf(contextifiedSandbox, 'contextifiedSandbox');
  const source = { code: `(${definePorts})`, filename: 'node:moved-port', lineOffset: 0, columnOffset: 0 };
  /** @type {(id: number) => object} */
  const wrap =
    wrappers.get(realm) ?? internalBinding('vm').run(source, realm, undefined, { timeout: undefined, breakOnSigint: false })(binding, realm, PORT, toTransferList);
  wrappers.set(realm, wrap);
  const id = binding.reopen(old);
  if (typeof id !== 'number') throw nodeError('ERR_CLOSED_MESSAGE_PORT');
  return wrap(id);
}

module.exports = { moveMessagePortToContext };
