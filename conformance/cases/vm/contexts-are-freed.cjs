// A context that nothing refers to is collected as more are made, and one in use goes on working.
const vm = require('vm');

if (!globalThis.gc) {
  const child = require('child_process').spawnSync(process.execPath, ['--expose-gc', __filename], { stdio: 'inherit' });
  process.exit(child.status);
}

const code = 'class A {} globalThis.kept = [new A(), new Map(), /a/, new Error("e")]; Object.prototype';
const dropped = Array.from({ length: 4 }, () => new WeakRef(vm.runInNewContext(code)));
const inUse = vm.createContext({});
vm.runInContext(code, inUse);

setImmediate(() => {
  for (let i = 0; i < 32; i++) vm.createContext({});
  globalThis.gc();
  console.log(dropped.some((reference) => reference.deref() === undefined));
  console.log(vm.runInContext('kept[0] instanceof A && Object.getPrototypeOf(new A()) === A.prototype', inUse));
});
