// Functions and captured variables in the computed key of a class's method, as TypeScript writes private members.
var add, peek;
class Compiled {
  static before = 1;
  [((add = function (step) { var sum = step + Compiled.before; return () => sum; }), (peek = (...all) => all.length), 'named')]() {
    return add(1)() + peek(0, 0);
  }
  static async *[(() => { let name = 'made'; return name; })()]() {}
  get [class { static toString() { const name = 'getter'; return name; } }]() { return 'got'; }
  static after = Object.keys(this).join();
}
console.log(new Compiled().named(), Compiled.made.name, new Compiled().getter, Compiled.after, Reflect.ownKeys(Compiled));

function capturing(key) {
  let other = `${key}2`;
  return () => class { [key]() {} static [other]() {} };
}
const made = capturing('a')();
console.log(Reflect.ownKeys(made.prototype), typeof made.a2);

const order = [];
const note = (key) => (order.push(key), key);
void class { [note('a')] = 1; [(() => note('b'))()]() {} static [note('c')]() {} };
console.log(order);
