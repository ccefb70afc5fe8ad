// Abort signals that can be sent to another thread. The copy follows the original through a channel of its own.
const { invalidArgType } = internalBinding('errors');
const { AbortController, AbortSignal } = require('internal/events/abort');
const addAbortListener = require('internal/events/abort-listener');
const { MessageChannel } = require('internal/worker/port');

const FILE = 'internal/events/transferable-signal';

/** @this {InstanceType<typeof AbortSignal>} */
function describe() {
  if (this.aborted) return [FILE, { reason: this.reason }, () => {}];
  const { port1: near, port2: port } = new MessageChannel();
  const forward = () => {
    near.postMessage(this.reason);
    near.close();
  };
  return [FILE, { port }, () => addAbortListener(this, forward), [port]];
}

/** @param {unknown} signal */
function transferableAbortSignal(signal) {
  if (!(signal instanceof AbortSignal)) throw invalidArgType('signal', 'AbortSignal', signal);
  return Object.defineProperty(signal, Symbol.for('minode.transfer'), { value: describe });
}

function transferableAbortController() {
  const controller = new AbortController();
  transferableAbortSignal(controller.signal);
  return controller;
}

/** @param {{ reason?: unknown, port?: MessagePort }} sent */
function revive({ reason, port }) {
  const controller = transferableAbortController();
  if (port) port.once('message', (later) => controller.abort(later)).unref();
  else controller.abort(reason);
  return controller.signal;
}

module.exports = { revive, transferableAbortController, transferableAbortSignal };
