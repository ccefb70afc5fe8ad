// Valid imports and exports with words that are keywords elsewhere.
const load = (text) => import(`data:text/javascript,${encodeURIComponent(text)}`);
const literals = JSON.stringify('data:text/javascript,const a = 1; export { a as null, a as true }');

for (const text of [
  'export default async () => {}',
  'export default async value => value',
  'export default function using() {}',
  'export function using() {}',
  'export default (class { static name = "own" })',
  'import async, { sep as of } from "node:path"; export const found = [async.sep, of]',
  `import { null as one } from ${literals}; export { one as false }`,
  `export { null, true as yes } from ${literals}`,
]) {
  console.log(Object.entries(await load(text)).map(([name, value]) => [name, value.name ?? value]));
}
