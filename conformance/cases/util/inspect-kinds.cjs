// Each kind of value has its own look.
class Point {
  x = 1;
}
class Tagged {
  get [Symbol.toStringTag]() {
    return 'Label';
  }
}
const detached = new ArrayBuffer(2);
detached.transfer();
const rejected = Promise.reject(3);
rejected.catch(() => {});

for (const value of [
  [-0, 1e21, 5n, Symbol('s'), null, undefined],
  ["it's", `"'`, '"\'`', '\0\x7f\ud800\n'],
  {
    plain: 1,
    'with-dash': 2,
    3: 3,
    [Symbol('key')]: 4,
    get lazy() {
      return 1;
    },
    set sink(_) {},
  },
  new Point(),
  new Tagged(),
  Object.create(null),
  Object.create(Object.create(null)),
  JSON,
  Object.assign(new Array(5), { 2: 'x', extra: true }),
  new Map([[{}, new Set([1])]]),
  new WeakMap(),
  new Map().keys(),
  new Map([[1, 2]]).entries(),
  new Set([1, 2]).values(),
  new Float32Array(2),
  new DataView(new ArrayBuffer(1)),
  detached,
  new Date(0),
  new Date(NaN),
  /a\/b/gi,
  new String('boxed'),
  Object(1n),
  Promise.resolve(1),
  rejected,
  new Promise(() => {}),
  [function named() {}, () => {}, async function* both() {}, class Child extends Point {}],
  (function* () {})(),
  (function () {
    return arguments;
  })(1),
  new Proxy([1], {
    get() {
      throw new Error('trapped');
    },
  }),
  Object.setPrototypeOf([1], null),
  Object.setPrototypeOf(new Map(), null),
])
  console.log(value);
