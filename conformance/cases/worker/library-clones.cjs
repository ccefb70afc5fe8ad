// What becomes of the library's own objects in a message.
const { BlockList } = require('net');
const { createHistogram } = require('perf_hooks');
const { Worker, receiveMessageOnPort } = require('worker_threads');

const attempt = (work) => { try { return work(); } catch (error) { return `${error.name}: ${error.message}`; } };
const list = new BlockList();
const histogram = createHistogram();
const clones = structuredClone({ list, histogram });
list.addAddress('127.0.0.2');
clones.histogram.record(7);
console.log(clones.list.check('127.0.0.2'), clones.list === list, histogram.max, clones.histogram.count);

for (const value of [new MessageEvent('a'), new URLPattern(), new WebAssembly.Memory({ initial: 1 })]) {
  console.log(attempt(() => structuredClone(value)));
}
console.log(structuredClone(class extends Response {}.prototype));

const { port1, port2 } = new MessageChannel();
port1.postMessage({ get closes() { port1.close(); return true; } });
console.log(receiveMessageOnPort(port2), attempt(() => port1.postMessage(0, [port1])));
console.log(attempt(() => receiveMessageOnPort(Object.create(port2))));

// A function `f` that returns 42.
const code = new WebAssembly.Module(Buffer.from('0061736d010000000105016000017f03020100070501016600000a06010400412a0b', 'hex'));
const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
function inWorker() {
  const { parentPort, workerData: { code, memory, list, histogram } } = require('worker_threads');
  new Uint8Array(memory.buffer)[0] = new WebAssembly.Instance(code).exports.f();
  process.title = 'own';
  parentPort.once('message', () => process.on('exit', () => { throw new Error('at exit'); }));
  parentPort.postMessage([list.rules, histogram.max, process.title, typeof fs]);
}
const worker = new Worker(`(${inWorker})()`, { eval: true, workerData: { code, memory, list, histogram } });
worker.on('message', async (message) => {
  console.log(message, new Uint8Array(memory.buffer)[0], process.title === 'own');
  const heap = await worker.getHeapStatistics();
  console.log(heap.used_heap_size > 0 && heap.used_heap_size < heap.heap_size_limit);
  worker.postMessage('end');
});
worker.on('error', (error) => console.log(error.message));
worker.on('exit', (status) => worker.getHeapStatistics().catch((error) => console.log(status, error.code)));
