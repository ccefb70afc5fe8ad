// TypeScript as an entry, through require and import, in a worker and on the command line.
const { showRun, tree } = require('../../helpers/tree.cjs');

const where = "console.log(new Error().stack.split('\\n')[1].match(/\\w+\\.\\w+:\\d+:\\d+/)[0])";
tree({
  'script.ts': `\ufeffinterface A {\r\n  a: 1\r\n}\r\nconst é: '😀' | 1 = 1; ${where}\r\nconsole.log(typeof require)`,
  'module.ts': "import { two, type Two } from './two.mts'; import three from './three.cts'; console.log(two as Two, three, import.meta.main)",
  'two.mts': 'export type Two = 2; export const two: Two = 2',
  'three.cts': 'const three: number = 3; module.exports = three',
  'requires.cjs': "console.log(require('./two.mts').two, require('./three.cts'))",
  'worker.cjs': "new (require('worker_threads').Worker)('./module.ts')",
  'enum.ts': `enum Colour { Red, Green }\n\nclass Point { constructor(public x: number) {} }\nnamespace Shapes { export const sides = 4 }\nconsole.log(Colour[1], new Point(3), Shapes.sides);\n${where}`,
  'no-extension.ts': "import './two'",
  'uses-package.cjs': "require('typed/index.ts')",
  'node_modules/typed/index.ts': 'const a: 1 = 1',
  'esm/package.json': '{ "type": "module" }',
  'esm/main.ts': 'const kind: string = typeof require; console.log(kind)',
});

for (const file of ['script.ts', 'module.ts', 'requires.cjs', 'worker.cjs', 'enum.ts', 'no-extension.ts', 'uses-package.cjs', 'esm/main.ts']) showRun(file);
showRun('--experimental-transform-types', 'enum.ts');
showRun('--no-strip-types', '-p', 'process.features.typescript');
showRun('-p', 'const a: number = 1; a + 1');
showRun('-p', 'process.features.typescript');
showRun('-p', 'const f = 1, T = 2, a = 0; f<T>(a)');
showRun('--input-type=module-typescript', '-e', "import { two } from './two.mts'; console.log(two satisfies number)");
