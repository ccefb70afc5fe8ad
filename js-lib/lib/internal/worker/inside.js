// What runs in a worker before its script.
const binding = internalBinding('worker');
const { route } = internalBinding('stdio');
const { serve, serveThreadMessages } = require('internal/worker/link');

/** These throw in a worker. Programs learn that from `disabled`. */
const REFUSED = ['abort', 'chdir', 'initgroups', 'setegid', 'seteuid', 'setgid', 'setgroups', 'setuid'];

const ports = { main: 0, control: 0, input: 0 };
/** What the parent passed. @type {WorkerData} */
const given = { name: '', workerData: undefined, entries: new Map(), hasInput: false };
/** By descriptor, the write that waits for the parent to have room. @type {(Done | undefined)[]} */
const heldWrites = [];
/** @type {MessagePort | undefined} */
let parentPort;

/** @param {...unknown} message */
function tellParent(...message) {
  binding.post(ports.control, message);
}

/** A held write keeps the worker alive. @param {number} fd @param {Done | undefined} callback */
function holdWrite(fd, callback) {
  const earlier = heldWrites[fd];
  heldWrites[fd] = callback;
  binding.setRef(ports.control, heldWrites.some(Boolean));
  earlier?.();
}

/** @param {WorkerData} data @param {number[]} ids */
function start(data, [main, control, input, inbox]) {
  Object.assign(ports, { main, control, input });
  Object.assign(given, data);
  for (const name of REFUSED) Reflect.set(Reflect.get(process, name), 'disabled', true);
  for (const fd of [1, 2]) route(fd, (text) => tellParent('output', text, fd));
  serve(control, {
    cpuUsage: () => tellParent('answer', process.threadCpuUsage()),
    heapStatistics: () => tellParent('answer', require('internal/v8/heap').getHeapStatistics()),
    room: (/** @type {number} */ fd) => holdWrite(fd, undefined),
  });
  serveThreadMessages(inbox);
  tellParent('online');
  if (data.libraryEntry) require(data.libraryEntry);
}

module.exports = {
  given,
  holdWrite,
  ports,
  start,
  tellParent,
  get parentPort() {
    return (parentPort ??= require('internal/worker/port').wrapPort(ports.main));
  },
};
