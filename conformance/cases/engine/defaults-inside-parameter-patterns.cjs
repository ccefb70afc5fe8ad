// A default or a key inside a parameter's pattern sees the variables around the function, and not those of its body.
var x = 1;
const functions = [
  ({ a = x }) => { var x = 2; return [a, x]; },
  function ({ a = x, ...others }, ...rest) { var x = 2; return [a, x, others, rest]; },
  function ({ b: { a = x } }) { var x = 2; return [a, { x }]; },
  function ({ [x]: a }) { for (var x of [2]); return [a, x]; },
  function ({ a = () => x }) { var x = 2; return [a(), x]; },
  function ({ a = x }) { function x() {} return [a, x.name]; },
  function ({ a = x }) { var x = () => {}; return [a, x.name]; },
  function ({ a = typeof elsewhere }) { var elsewhere = 2; return [a, elsewhere]; },
  function ({ a = arguments.length }) { let arguments = 2; return [a, arguments]; },
  function (...[, a = x]) { var x = 2; return [a, x]; },
  function ({ a = (x = 5) }) { var x; return [a, x]; },
  function ({ a = x, b, c = b?.c.d }) { return [a, c, b?.c.d, (a + 1) % -b?.c.d]; },
];
for (const each of functions) console.log(each.length, each({ 1: 'one', b: { c: { d: 4 } } }));
console.log(x);
