// Where a block's function can be seen, and the time before a `let`. They are texts because each looks like a mistake.
const { compileFunction } = require('node:vm');

for (const body of [
  'x = 1; let x; return x',
  '[x] = [1]; let [x, y = x] = [2]; return y',
  'x += "s"; const x = ""',
  'return { x }; let x',
  '({ x } = { x: 1 }); let x',
  'return ((a = (a = 1)) => a)()',
  'return (({ a = a++ }) => a)({})',
  'return class A { [A.name]() {} }',
  'class A { static self = A; later = (x = 2) } let x; new A(); return [A.self.name, x]',
  '"use strict"; return (function f() { f ??= 1; console.log({ f }); ({ f } = {}) })()',
  'for (let i = i; ; ) return i',
  'let f = () => f, { a, b = a } = { a: 1 }; return [typeof f(), b]',
  '"use strict"; let b = 1; return (() => { { function b() {} } return b })()',
  '"use strict"; return (function ({ a = 1 }) { try { function b() {} } finally {} return typeof b })({})',
  '"use strict"; let b = 1; return (() => { out: switch (0) { case 0: function b() {} break out } return b })()',
  '"use strict"; return (() => { for (const x of [1]) { return b.name; function b() {} } })()',
  'let b = 1; return new (class { m() { if (b) { function b() {} } return b } })().m()',
  '{ function a() {} } for (let a of [1]); { class a {} } return typeof a',
  '{ function a() { return 1 } } { const a = () => 2; if (a.name !== "a") return } return a()',
  'switch (0) { case 0: function f() {} case 1: { let f = 1 } } return typeof f',
  '{ function f() {} } { let f = 1; { const f = 2 } } return typeof f',
  '{ let a = 1; { function a() {} } } return typeof a',
]) {
  try {
    console.log(compileFunction(body)());
  } catch (error) {
    console.log(String(error));
  }
}
