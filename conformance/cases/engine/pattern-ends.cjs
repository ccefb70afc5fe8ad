// An array pattern leaves an iterator alone once it has ended, wherever the pattern stands.
let steps;
/** Yields `count` values, ends, and would then go on. */
const list = (count) => ({ [Symbol.iterator]: () => ({ next: () => (steps++ === count ? { done: true } : { value: steps }) }) });
const forms = {
  parameter: (it) => (function ([a, b, c]) { return [a, b, c]; })(it),
  arrow: (it) => (([a, b = 'b', ...c]) => [a, b, c.length])({ [Symbol.iterator]: () => { const i = it[Symbol.iterator](); return { next: () => (steps > 4 ? { done: true } : i.next()) }; } }),
  'default parameter': (it) => (([a, b, c] = []) => [a, b, c])(it),
  loop(it) { for (const [a, b, c] of [it]) return [a, b, c]; },
  'loop with var'(it) { for (var [, b, c] of [it]) return [b, c]; },
  'assigning loop'(it) { let a; const o = {}; for ([a, o.b, o['c']] of [it]); return [a, o]; },
  holes(it) { for (const [/* , */, // ,
    , c] of [it]) return c; },
  'assigned holes'(it) { let c; const same = [, , c] = it; return [c, same === it]; },
  nested(it) { const { k: [a, b, c] } = { k: it }, [[d, e]] = [[a]]; return [a, b, c, d, e]; },
  'nested default'(it) { const [{ toFixed } = 0, b = () => {}, c] = it; return [typeof toFixed, b.name ?? b, c]; },
  caught(it) { try { throw it; } catch ([a, b, c]) { return [a, b, c]; } },
  parenthesised(it) { let a, b; return ([(a), (b) = () => {}, {}.c] = it, [a, b.name ?? b]); },
  generator: (it) => (function* ([a, b, c]) { yield [a, b, c]; })(it).next().value,
  'function in a block': (it) => (function ([a, b]) { { function g() { return [a, b]; } } return g(); })(it),
  'repeated parameter': (it) => (function ([a, b]) { var a; return [a, b]; })(it),
};
for (const [name, form] of Object.entries(forms)) {
  console.log(name, ...[0, 1, 2, 9].map((count) => { steps = 0; return JSON.stringify([form(list(count)), steps]); }));
}
