// Overflow is a RangeError that can be caught, whatever the cycle of calls is made of.
const vm = require('vm');

const memo = (compute) => (value) => compute(value);
const sum = memo((n) => n + sum(n - 1));
const steps = [() => run()];
function run() {
  const [step] = steps;
  step();
}
const lazy = (target, name, get) => Object.defineProperty(target, name, { get });
const cycles = {
  memoised: () => sum(5),
  destructured: run,
  bound() {
    const again = (() => again()).bind(null).bind(null);
    again();
  },
  reflected() {
    const again = () => Reflect.apply(Reflect.apply, null, [Reflect.apply, null, [again, null, []]]);
    again();
  },
  getters: () => ({ get a() { return this.b; }, get b() { return this.a; } }).a,
  setter: () => ({ set a(value) { this.a = value; } }.a = 1),
  defined() {
    const object = lazy({}, 'a', () => object.a);
    return object.a;
  },
  conversion: () => `${{ [Symbol.toPrimitive]() { return `${[this].map(String)}`; } }}`,
  trap() {
    const proxy = new Proxy({}, { has: (_, name) => name in proxy });
    return 'a' in proxy;
  },
  iterator: () => [...{ *[Symbol.iterator]() { yield* this; } }],
  parameter() {
    const again = (value = again()) => value;
    again();
  },
  field() {
    class Node { next = new Node(); }
    return new Node();
  },
  tag() {
    const tag = () => tag``;
    tag();
  },
  optional() {
    const holder = { again: () => holder?.again?.() };
    holder.again();
  },
  evaluated() {
    const code = 'eval(code)';
    eval(code);
  },
  scripts() {
    const { first, second } = vm.runInThisContext('({ first: (a, b) => b(b, a), second: (a, b) => b(b, a) })');
    first(first, second);
  },
};
for (const [name, cycle] of Object.entries(cycles)) {
  try {
    cycle();
  } catch (error) {
    console.log(name, error.name);
  }
}

(async () => {
  const report = (label) => (error) => console.log(label, error.name);
  await (async () => (await 0, run()))().catch(report('after an await'));
  await (async function* () { yield await sum(1); })().next().catch(report('in an async generator'));
  await Promise.resolve().then(run).catch(report('in a handler'));
})();
