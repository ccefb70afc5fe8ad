// Memoising getters on prototypes, and mocks that are added to a prototype and deleted again.
let computed = 0;
class Lazy { get value() { return Object.defineProperty(this, ['value'][0], { value: ++computed }).value; } }
const read = (lazy) => lazy.value;
const [one, two] = [new Lazy(), new Lazy()];
console.log([one, one, two, two, one].map(read));

class Base { speak() { return 'real'; } }
class Child extends Base { [Symbol.iterator]() {} first() {} last() { return 'last'; } }
const child = new Child(), use = () => `${child.speak()} ${child.last()}`;
for (const name of ['speak', 'speak']) {
  Child.prototype[name] = () => 'mock';
  console.log(use());
  Reflect.deleteProperty(Child.prototype, name);
  Reflect.deleteProperty(Child.prototype, 'first');
  console.log(use(), Reflect.ownKeys(Child.prototype));
}

const settings = { hidden: 1, gone: 2 };
Object.defineProperty(settings, 'hidden', { enumerable: false });
delete settings.gone;
console.log(Object.keys(settings));
