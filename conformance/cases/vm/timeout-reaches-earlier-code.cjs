// A timeout stops a loop whenever its code was compiled, and loops run on afterwards.
const vm = require('vm');

function spin() {
  for (;;);
}
const context = vm.createContext({ spin, vm });
vm.runInContext('function wait() { while (true) try { spin() } catch {} }', context);

const nested = 'try { vm.runInThisContext("for (;;);", { timeout: 60000 }) } catch {} spin()';
for (const code of ['spin()', 'wait()', '[1].forEach(spin)', nested]) {
  try {
    vm.runInContext(code, context, { timeout: 20 });
  } catch (error) {
    console.log(error.code, error.message);
  }
}
console.log(vm.runInContext('let n = 0; while (n < 5) n++; n', context, { timeout: 60000 }));
