// Code sees what a later script declares, also where the global existed, or inside `with` and `eval`.
const vm = require('vm');
const attempt = (work) => { try { return work(); } catch (error) { return `${error.name}: ${error.message}`; } };
const existing = () => [typeof fetch, typeof globalThis.fetch];
const inWith = (scope) => { with (scope) return [late, late = 'with']; };
const inEval = eval('() => [late, late = "eval"]');
const besideEval = () => (eval(''), [late, typeof fixed]);
const writes = [
  () => (fixed = 2), () => fixed++, () => (fixed += 'x'), () => ([fixed] = [2]), () => ({ fixed } = {}), () => (fixed &&= 2),
  () => { for (fixed of [2]); }, eval('() => (fixed = 2)'), () => { with ({}) fixed = 2; }, () => (fixed ||= 2), () => delete fixed,
  () => { let fixed = 0; return eval('fixed = 3'); },
];
const names = () => [(late = () => {}).name, ([late = class {}] = [], late.name), ({ late = () => {} } = {}, late.name)];
console.log(existing(), attempt(() => inWith({})), attempt(inEval));
const other = vm.runInNewContext('() => typeof late');

vm.runInThisContext('let fetch = 1, late = "declared"; const fixed = 1');
console.log(existing(), inWith({ late: 'own' }), inWith({}), inEval(), besideEval(), other(), 'late' in globalThis);
console.log(writes.map(attempt), vm.runInThisContext('fixed'), names());
console.log(eval('vm.runInThisContext("class Meanwhile {}"); Meanwhile.name'));
