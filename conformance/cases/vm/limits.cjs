// What a context can be denied or given: code from strings, its own microtasks, outer scopes, and the line in a stack.
const vm = require('node:vm');

function attempt(label, work) {
  try {
    console.log(label, work());
  } catch (error) {
    console.log(label, error.name, error.code, error.message);
  }
}

const strict = { contextCodeGeneration: { strings: false, wasm: false } };
for (const code of ['eval("1")', '(0, eval)("1")', 'new Function("")', '(async () => {}).constructor("")']) {
  attempt(code, () => vm.runInNewContext(code, {}, strict));
}
const bytes = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
attempt('no wasm', () => vm.runInNewContext('new WebAssembly.Module(bytes)', { bytes }, strict));
attempt('wasm', () => vm.runInNewContext('WebAssembly.validate(bytes)', { bytes }));
attempt('console', () => vm.runInNewContext('console.log("not shown"); Object.keys(this)').length);

const own = vm.createContext({ log: console.log }, { microtaskMode: 'afterEvaluate' });
Promise.resolve().then(() => console.log('outer microtask'));
vm.runInContext('(async () => { await 0; log("inner microtask"); })(); var later = Promise.withResolvers(); later.promise.then(() => log("later"))', own);
own.later.resolve();
setImmediate(() => {
  console.log('it waits for the next run');
  vm.runInContext('', own);
});
const endless = 'Promise.resolve().then(function again() { for (;;); })';
attempt('timeout', () => vm.runInNewContext(endless, {}, { timeout: 5, microtaskMode: 'afterEvaluate' }));
attempt('SIGINT', () => vm.runInNewContext('stop(); for (;;);', { stop: () => process.kill(process.pid, 'SIGINT') }, { breakOnSigint: true }));

attempt('extensions', () => vm.compileFunction('return [a, b, c]', ['c'], { contextExtensions: [{ a: 1, b: 1 }, { b: 2, c: 2 }] })(3));
for (const displayErrors of [true, false]) {
  try {
    vm.runInThisContext('\n  throw new Error("x")', { filename: 'named.js', displayErrors });
  } catch (error) {
    console.log(error.stack.split('\n    at ')[0]);
  }
}
console.log(new vm.Script('1\n//# sourceMappingURL=a.map').sourceMapURL);

const sandbox = vm.createContext();
vm.runInContext('var declared = 1; Object.defineProperty(this, "fixed", { value: 2 })', sandbox);
console.log(Object.getOwnPropertyDescriptor(sandbox, 'fixed'), sandbox.declared);
