// What is left of each construct when its types are blanked out, or why it cannot be.
const { stripTypeScriptTypes } = require('module');

for (const source of [
  'let x = 1\ntype A = 1\n(2)',
  'declare enum A {}\nnamespace B { export type C = 1 }\nlet x',
  'let f = (a):\nnumber => 1',
  'function g() { return <T>\n(a) => 1 }',
  'let f = async <T,\nU>(a) => 1',
  'a as B\n(1)',
  'function f(this: A, b?: 1, ...c: 2[]): void;\nfunction f(this: A, b?: 1, ...c: 2[]) {}',
  'for (const a of b as any); (a as any) = 1; a!++; f<T>`x`; new A<T>; const z = f<T>;',
  'import { type A, b, type C } from "x"; export { type E }; export type * from "x"; export default interface X {}',
  'export default abstract class A<T> extends B<T> implements C, D { [k: string]: 1 }',
  'abstract class A extends B { declare y; static readonly z?: 1; override async m?<T>(b: 1) {} abstract k(): void; w!: 1; }',
  'class A { a = 1\n private ["b"]() {} }',
  'try {} catch (e: any) {}; let a /* ! */ !: 1',
  'enum A {}',
  'namespace A { export const x = 1 }',
  'module A {}',
  'class A { constructor(private x) {} }',
  'import a = require("a")',
  'export = 1',
  'let a = <any>b',
  'let a: = 1',
]) {
  try {
    console.log(JSON.stringify(stripTypeScriptTypes(source)));
  } catch ({ name, code, message }) {
    console.log(name, code, code === 'ERR_INVALID_TYPESCRIPT_SYNTAX' || message);
  }
}
