// Options are checked before any code is compiled, and a cache is accepted only for its own text.
const vm = require('vm');

const script = new vm.Script('6 * 7');
const attempts = [
  () => new vm.Script('(', { cachedData: 'text' }),
  () => new vm.Script('(', { importModuleDynamically: 1 }),
  () => vm.runInContext('(', {}),
  () => vm.runInNewContext('(', {}, { contextName: 1 }),
  () => script.runInThisContext('name.js'),
  () => script.runInThisContext({ displayErrors: 1 }),
  () => vm.createContext({}, { codeGeneration: { wasm: 1 } }),
  () => vm.createContext({}, { microtaskMode: 'never' }),
];
for (const attempt of attempts) {
  try {
    attempt();
  } catch (error) {
    console.log(error.code, error.message);
  }
}

const cachedData = script.createCachedData();
console.log(['6 * 7', '6 * 7 * 8'].map((code) => new vm.Script(code, { cachedData }).cachedDataRejected));
