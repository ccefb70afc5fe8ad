// env: NODE_OPTIONS=--experimental-vm-modules --no-warnings
// vm's SourceTextModule and SyntheticModule, and who answers an import() in compiled code.
const vm = require('node:vm');
const { SourceTextModule, SyntheticModule } = vm;

async function show(label, work) {
  try {
    console.log(label, await work());
  } catch (error) {
    console.log(label, 'fails:', error.name, error.code, error.message);
  }
}

async function ready(module, table = {}) {
  await module.link((specifier) => table[specifier]);
  return module;
}

(async () => {
  const context = vm.createContext({ secret: 42, log: console.log });
  const values = new SyntheticModule(['default', 'a b'], function () {
    console.log('synthetic runs', values.status);
    this.setExport('default', 1);
  }, { context });
  const main = new SourceTextModule(
    `import one, { 'a b' as later } from 'values' with { kind: 'x' };
     export let sum = secret + one;
     export const read = () => later;
     log(import.meta.given, typeof process);`,
    { context, initializeImportMeta: (meta, module) => (meta.given = module.identifier) },
  );
  console.log(main.status, values.status, main.identifier, main.moduleRequests, main.dependencySpecifiers, main.context === context);
  await show('early namespace', () => main.namespace);
  await show('early evaluate', () => main.evaluate());
  await show('early error', () => main.error);
  await show('early hasAsyncGraph', () => main.hasAsyncGraph());
  const linking = main.link((specifier, from, extra) => (console.log(specifier, from === main, extra.attributes), values));
  console.log(main.status);
  console.log(await linking, main.status, main.hasAsyncGraph());
  await show('link twice', () => main.link(() => {}));
  const evaluated = main.evaluate();
  console.log(main.status, values.status, await evaluated, main.namespace.sum);
  values.setExport('a b', 'live');
  console.log(main.namespace.read());
  await show('unknown export', () => values.setExport('other', 1));
  console.log(main);

  const a = new SourceTextModule("import { b } from 'b'; export const a = await 'a' + b;");
  const b = new SourceTextModule("import 'a'; export const b = 'b';");
  a.linkRequests([b]);
  await show('half linked', () => a.instantiate());
  await show('too many', () => b.linkRequests([a, a]));
  b.linkRequests([a]);
  a.instantiate();
  console.log(a.status, b.status, b.hasTopLevelAwait(), b.hasAsyncGraph());
  await a.evaluate();
  console.log(a.namespace, b.status);

  const broken = await ready(new SourceTextModule("throw new RangeError('no')"));
  const user = await ready(new SourceTextModule("import 'broken'"), { broken });
  await show('throws', () => user.evaluate());
  console.log(user.status, broken.status, user.error === broken.error);
  await show('errored dependency', () => ready(new SourceTextModule("import 'broken'"), { broken }));
  await show('no module', () => ready(new SourceTextModule("import 'x'"), { x: {} }));
  await show('other context', () => ready(new SourceTextModule("import 'x'"), { x: values }));
  await show('missing name', () => ready(new SourceTextModule("import { c } from 'b'"), { b }));
  await show('syntax', () => new SourceTextModule('export {'));
  await show('twice named', () => new SyntheticModule(['a', 'a'], () => {}));
  await show('base class', () => new vm.Module());
  await show('timeout', async () => (await ready(new SourceTextModule('for (;;);'))).evaluate({ timeout: 5 }));

  const importModuleDynamically = (specifier, from, attributes, phase) => {
    console.log('asked for', specifier, from.constructor.name, attributes, phase);
    return { module: b, namespace: b.namespace, plain: {} }[specifier];
  };
  await show('script', () => new vm.Script("import('module', { with: { x: 'y' } })", { importModuleDynamically }).runInThisContext());
  await show('function', () => vm.compileFunction("return import('namespace')", [], { importModuleDynamically })());
  await show('plain', () => vm.runInThisContext("import('plain')", { importModuleDynamically }));
  await show('no callback', () => vm.runInThisContext("import('node:fs')"));
  await show('default loader', async () => {
    const options = { importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER };
    return (await vm.runInThisContext("import('node:path')", options)).sep;
  });
  const dynamic = await ready(new SourceTextModule("export default await import('module')", { importModuleDynamically }));
  await dynamic.evaluate();
  console.log(dynamic.namespace.default);
})();
