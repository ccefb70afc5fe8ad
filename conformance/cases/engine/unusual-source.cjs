// Valid source that is rarely written, and results that no choice of names or comments may change.
const { attempt } = require('../../helpers/attempt.cjs');

const evaluate = (code) => attempt(() => new Function(code)());
evaluate('const async = (...all) => all.length, list = [1, 2]; return [async(1), async(...list), async\n(2)]');
evaluate('const of = 4; return [[1].map(async => async), [2].map(of => of), (function* () { yield of })().next()]');
evaluate('async: for (;;) { of: for (;;) break async } return (class async {}).name');
evaluate('function using() {} const made = { using }; return [using.name, made]');
evaluate('for (var has = () => { return "a" in { a: 1 } }; ; ) return has()');
evaluate('const k = "a"; return [{}, { a: 2 }].map(({ [k]: v = 1, 0: f = () => {} }) => [v, f.name])');
evaluate('function f() { console.log("called") } f() = 1');
evaluate('function f(a, { c = eval("a") } = {}) { var a = 2; return [a, c] } return f(1)');
evaluate('function f(using, b = using) { var using; return [using++, using, b] } return f(1)');
evaluate('switch (1) { case 0: const x = 1; case 1: return x }');
evaluate('const o = { __proto__: { a: "1" }, step(key) { return [super[key]++, this.a] } }; return o.step("a")');
evaluate('with (new Proxy({ a: { b: 1 } }, { has: () => true })) return [/x/.test("x"), a.b, `${a.b}`]');
evaluate('function f() { return [f.caller.name, f.arguments[0]] } function g() { return f(7) } return [g(), f.caller]');
evaluate('let text = "1"\nconst old = text++\n;[old]\nconst keys = { 1: "number", "01": "text" }; let k = "01"; return [old, keys[k++]]');
evaluate('const rest = (a, o) => a % o.length; return rest(1 << 31, { length: ~0 })');
evaluate('class A extends Object { constructor() { super(); try { return 0 } catch { return } } } new A()');
attempt(() => [eval('1; class A {}'), eval('2; let a = (() => 3)()'), eval('let b = "4"; b++')]);

const { Promise: Aliased } = globalThis;
const fail = () => { throw new Error('bad'); };
const ignore = (promise) => void promise.catch(() => {});
const first = (value, promise) => (ignore(promise), value);
class Subclass extends Aliased {}
console.log(first('alias', new Aliased(() => fail())), first('subclass', new Subclass(() => fail())));
console.log(first('reflected', Reflect.construct(Aliased, [() => fail()])));
console.log(first('combinator', Aliased.all({ [Symbol.iterator]: () => fail() })));
function keeps() {
  try { return 'returned'; } finally { ignore(new Aliased(() => fail())); }
}
async function* generates() {
  try { return 'generated'; } finally { try { (() => fail())(); } catch {} }
}
console.log(keeps());
generates().next().then(console.log);
