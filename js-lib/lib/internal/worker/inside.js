// What runs in a worker before its script.

const binding = internalBinding('worker');
const { route } = internalBinding('stdio');
const { serve, serveThreadMessages } = require('internal/worker/link');

let ports;
let parentPort;

/** @param {...unknown} message */
function tellParent(...message) {
  binding.post(ports.control, message);
}

/**
 * @param {{ name: string, workerData: unknown, entries: Map<unknown, unknown>, hasInput: boolean }} given
 * @param {number[]} ids
 */
function start(given, [main, control, input, inbox]) {
  ports = { main, control, input };
  Object.assign(module.exports, { given, ports });
  for (const fd of [1, 2]) route(fd, (/** @type {string} */ text) => tellParent('output', fd, text));
  serve(control, { cpuUsage: () => tellParent('answer', process.threadCpuUsage()) });
  serveThreadMessages(inbox);
  tellParent('online');
}

module.exports = {
  given: undefined,
  ports: undefined,
  start,
  tellParent,
  get parentPort() {
    return (parentPort ??= require('internal/worker/port').wrapPort(ports.main));
  },
};
