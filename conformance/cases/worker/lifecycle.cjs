// How workers end: by themselves, by exit, by an error, and by being terminated wherever they are.
const { Worker } = require('worker_threads');

const prelude = "const { parentPort, workerData } = require('worker_threads');";

function run(label, code, shouldTerminate) {
  const seen = [];
  const worker = new Worker(prelude + code, { eval: true, workerData: { n: 1 }, stdout: true });
  worker.on('message', (value) => (seen.push(value), shouldTerminate && worker.terminate()));
  worker.on('error', (error) => seen.push(`${error.constructor.name} ${error.code}`));
  worker.stdout.on('data', (chunk) => seen.push(`${chunk}`));
  return new Promise((resolve) =>
    worker.on('exit', (exitCode) => resolve(console.log(label, seen, exitCode, worker.threadId))),
  );
}

(async () => {
  await run('returns', 'parentPort.postMessage(workerData)');
  await run('prints', 'console.log("text")');
  await run('exits', 'try { process.exit(3) } finally { parentPort.postMessage("too late") }');
  await run('throws', 'throw Object.assign(new TypeError(), { code: "MINE" })');
  await run('own environment', 'process.env.ONLY_HERE = 1');
  await run('spins', 'parentPort.postMessage(1); for (;;) try { for (;;); } catch {}', true);
  await run('sleeps', 'parentPort.postMessage(1); setTimeout(() => {}, 1e9)', true);
  await run('waits', 'parentPort.postMessage(1); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)', true);
  console.log(process.env.ONLY_HERE);
})();
