// A context has its own built-ins, and shares its globals with the sandbox while it runs.
const vm = require('vm');

const sandbox = vm.createContext({ count: 1, peek: () => sandbox.declared });
console.log(vm.runInContext('var declared = ++count; let hidden = 5; function f() {} implicit = 1; peek()', sandbox));
console.log(Object.keys(sandbox).sort(), vm.runInContext('hidden + Object.keys(globalThis).length', sandbox));
sandbox.declared = 9;
console.log(vm.runInContext('[declared, typeof process, new Map([[1, 2]]).get(1)].join()', sandbox));
console.log(vm.runInNewContext('[]') instanceof Array, vm.isContext(sandbox), vm.isContext({}));

const script = new vm.Script('n *= 2', { filename: 'double.js' });
console.log(script.runInNewContext({ n: 1 }), script.runInNewContext({ n: 2 }));
console.log(vm.compileFunction('return a + b', ['a', 'b'])(1, 2), vm.runInThisContext('typeof require'));

for (const fail of [
  () => new vm.Script('('),
  () => vm.runInNewContext('absent'),
  () => vm.runInThisContext('for (;;);', { timeout: 5 }),
]) {
  try {
    fail();
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}
