// Object.keys, values, entries and assign, and slice, on objects that change or object meanwhile. Each runs twice, warm.
const attempt = (work) => { try { return work(); } catch (error) { return error.name; } };
const symbol = Symbol('s');
const objects = {
  plain: () => ({ b: 1, a: 2, [symbol]: 3 }),
  indexed: () => ({ b: 1, 2: 'two', 1: 'one' }),
  hidden: () => Object.defineProperty({ a: 1, b: 2 }, 'a', { enumerable: false }),
  deleting: () => ({ get a() { delete this.b; this.d = 4; return 1; }, b: 2, c: 3 }),
  hiding: () => ({ get a() { Object.defineProperty(this, 'b', { enumerable: false }); return 1; }, b: 2 }),
  revealing: () => Object.defineProperty({ get a() { Object.defineProperty(this, 'b', { enumerable: true }); return 1; } }, 'b', { value: 2, configurable: true }),
  changing: () => ({ get a() { this.b = 5; return 1; }, b: 2 }),
  bare: () => Object.assign(Object.create(null), { a: 1 }),
  ownProto: () => JSON.parse('{"__proto__":{"x":1},"a":1}'),
};
const targets = {
  frozen: () => Object.freeze({ a: 0 }),
  closed: () => Object.preventExtensions({ a: 0 }),
  inheritedSetter: () => Object.create({ set a(value) { this.seen = value; } }),
  inheritedReadOnly: () => Object.create(Object.freeze({ b: 0 })),
  proxied: () => Object.create(new Proxy({}, { set: (_, key, value, self) => Reflect.defineProperty(self, `${key}!`, { value, enumerable: true }) })),
};
for (let round = 0; round < 2; round++) {
  for (const [name, make] of Object.entries(objects)) {
    const copy = Object.assign({}, null, make(), 'z');
    console.log(name, JSON.stringify([Object.keys(make()), Object.values(make()), Object.entries(make()), copy, copy.x, copy[symbol]]));
  }
  for (const [name, make] of Object.entries(targets)) {
    const target = make();
    console.log(name, attempt(() => Object.assign(target, { a: 1, b: 2 }) === target), JSON.stringify(target));
  }
  class List extends Array {}
  for (const list of [[1, 2, 3], [0.5, -0, 2], ['a', {}, 3], [1, , 3], Object.freeze([1, 2, 3]), List.of(1, 2, 3)]) {
    console.log([[], [1], [-2, -1], [2, 1], [undefined, undefined], [0, null], ['1', Infinity]].map((bounds) => list.slice(...bounds)));
  }
}
