// Which events fire, and which code results, for each way of ending.
const { run } = require('../../helpers/scratch.cjs');

const on = `process.on('beforeExit', (c) => console.log('beforeExit ' + c)); process.on('exit', (c) => console.log('exit ' + c));`;
run('drained', on);
run('exitCode', on + 'process.exitCode = 4');
run('exit()', on + 'process.nextTick(() => console.log("tick")); Promise.resolve().then(() => console.log("reaction")); process.exit(5)');
run('throw', on + 'process.exitCode = 4; throw new Error()');
run('rejection', on + 'Promise.reject(new Error())');
run('handler throws', on + 'process.on("uncaughtException", () => { throw new Error() }); throw new Error()');
run('revived by timer', on + 'process.once("beforeExit", () => setTimeout(() => console.log("timeout")))');
run('tick only', on + 'process.once("beforeExit", () => process.nextTick(() => console.log("tick")))');
run('work in exit', on + 'process.on("exit", () => { process.nextTick(() => console.log("tick")); Promise.resolve().then(() => console.log("reaction")); setImmediate(() => console.log("immediate")); process.exitCode = 6 })');
run('throw in exit', on + 'process.on("exit", () => { throw new Error() })');
run('pending promise', on + 'new Promise(() => {})');
run('unsettled await', on + 'await new Promise(() => {})', 'mjs');
run('signal', on + 'setTimeout(() => {}, 1000); process.kill(process.pid, "SIGTERM")');
run('signal listener only', on + 'process.on("SIGTERM", () => console.log("listener")); process.kill(process.pid, "SIGTERM")');
