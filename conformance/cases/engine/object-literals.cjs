// Literals that run often are built from a cached shape, which must not show.
function show(make) {
  try {
    console.log(make());
  } catch (error) {
    console.log(error.name, /\$_/.test(error.message) ? 'names a helper' : error.stack.match(/cjs:(\d+)/)[1]);
  }
}
const empty = {};
let nothing;

show(() => ({ a: 1, 'b-c': `${empty}`, empty, nothing, get: /x/g, NaN: -1, length: [1, { d: 2, e: 3 }] }));
show(() => ({ b: 1, 2: 2, a: 3 }));
show(() => ({ a: 1, b: 2, a: 3 }));
show(() => ({ __proto__: null, a: 1 }));
show(() => ({ f: () => {}, g: (function () {}), h: class {} }));
show(() => {
  const using = 3;
  return{using,again:using,};
});
show(() => {
  const make = () => ({ a: 1, b: { c: 2, d: 3 } });
  const [first, second] = [make(), make()];
  first.b.c = 9;
  delete second.a;
  Object.freeze(first);
  return [first, second, Object.getOwnPropertyDescriptors(make()), String(make)];
});
show(() => {
  const read = [];
  const source = { get x() { return read.push('x'); }, get y() { return read.push('y'); } };
  return [{ b: source.y, a: source.x }, read];
});
show(() => {
  with (new Proxy({ a: 5 }, { has: () => true })) return { a, b: a };
});
show(() => require('vm').runInNewContext('[1, 2].map((n) => ({ n, m: n }))').map((made) => made instanceof Object));
show(() => {
  Object.defineProperty(Object.prototype, 'guarded', { set() { throw new Error('assigned'); }, configurable: true });
  return { guarded: 1, other: 2 };
});

show(() => ({
  a: 1,
  b: empty.x.y,
}));
show(() => ({ a: 1, b: 2 }).c());
show(() => [...{ a: 1, b: 2 }]);
