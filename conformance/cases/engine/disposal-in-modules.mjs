// A module disposes its resources wherever it throws, and its declarations stay what they were.
globalThis.resource = (name) => ({ [Symbol.dispose]() { console.log(' disposed', name); } });
globalThis.fail = () => { throw new Error('failed'); };
const bodies = [
  'using r = resource(1); throw 1; export {}',
  'using r = resource(1), s = resource(2), t = fail(); export {}',
  'await using r = resource(1)\nexport const a = 1, b = fail()',
  'using r = resource(1); export let a, b = fail()',
  'using r = resource(1); export var { a } = null',
  'using r = resource(1); export class A { static x = fail() }',
  'using r = resource(1); export default fail()',
  'using r = resource(1); export default class A extends fail() {}',
  'export function early() { return typeof r } using r = resource(1); export const seen = early()',
  'export { late }; using r = resource(1); const late = 1',
  'using r = resource(1); export const a = 1, b = read(), [, [, c], ...d] = [0, [0, 3]]; function read() { return a }',
  'using r = resource(1); export let n = 0, step = () => n++, f = () => {}; step(); export default () => {}',
  'using r = resource(1); export default class A {}; export class B {} B = 1',
  'using r = resource(1); export const a = 1; a = 2',
  'using r = resource(1); a; export let a',
  'using r = resource(1)\nlet a = 1\nconst b = 2\nif (a) a++\nexport { a, b }',
  'export const { a: { b }, ...rest } = { a: { b: 1 } }, [[, c]] = [[1, 2]]',
];
for (const body of bodies) {
  console.log(JSON.stringify(body));
  const outcome = import(`data:text/javascript,${encodeURIComponent(body)}`);
  console.log('', await outcome.then((module) => ({ ...module }), (error) => error.name ?? error));
}
