// A script that may not declare one of its names declares none of them, and harms no global.
const vm = require('vm');

function attempts(run, ...scripts) {
  for (const script of scripts) {
    try {
      console.log(script, '=>', run(script));
    } catch (error) {
      console.log(script, '=>', error.name, error.message);
    }
  }
}

Object.defineProperty(globalThis, 'fixed', { value: 5 });
const here = (script) => vm.runInThisContext(script);
attempts(here, 'var a = 1', 'let a = 2', 'a');
attempts(here, 'function f() {}', 'const z = 1, [{ f }] = [{}]', 'typeof f', 'typeof z', 'let z = 3; z');
attempts(here, 'let fixed', 'fixed', 'class Infinity {}', 'Infinity');
attempts(here, 'let undefined', 'undefined');
attempts(here, 'globalThis.loose = 1', 'let loose = 2; [loose, globalThis.loose]');
console.log(require('querystring').stringify({ library: 'works', still: undefined }));

const context = vm.createContext({ given: 1 });
attempts((script) => vm.runInContext(script, context), 'let NaN', 'NaN', 'var v = 1', 'let v', 'v', 'let given = 2; given');
