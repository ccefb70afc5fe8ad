// A warm read, call or assignment follows a change to a prototype, however the link and the change are spelt.
const vm = require('vm');

const links = {
  create: (parent) => Object.create(parent),
  literal: (parent) => ({ own: 1, __proto__: parent }),
  setPrototypeOf: (parent) => Object.setPrototypeOf({ own: 1 }, parent),
  setter: (parent) => Object.assign({ own: 1 }, { ['__proto__']: parent }),
  constructed: (parent) => new (Object.assign(function Made() {}, { prototype: parent }))(),
  array: (parent) => Object.setPrototypeOf([], parent),
};
const getter = { get: () => 'got', configurable: true };
const changes = {
  'delete an earlier key': (parent) => delete parent[['first']],
  'delete the key': (parent) => Reflect.deleteProperty(parent, 'level'),
  'delete and assign': (parent) => delete parent[['level']] && Object.assign(parent, { other: 'x', level: 'again' }),
  'delete through a proxy': (parent) => delete new Proxy(new Proxy(parent, {}), {}).first,
  'define a getter': (parent) => Object.defineProperty(parent, ['level'], getter),
  'define several': (parent) => Object.defineProperties(parent, new Proxy({ first: getter, level: getter }, {})),
  'define through a proxy': (parent) => Reflect.defineProperty(new Proxy(parent, {}), 'first', getter),
  __defineGetter__: (parent) => parent.__defineGetter__('level', getter.get),
  'in another script': vm.runInThisContext('(parent) => delete parent.first'),
  'empty it': (parent) => Object.keys(parent).forEach((key) => delete parent[key]),
};

for (const [name, change] of Object.entries(changes)) {
  const outcomes = new Set();
  for (const link of Object.values(links)) {
    for (const padding of [0, 40, 300]) {
      const parent = { first: 1, level: 'old', method: () => 'called' };
      Object.defineProperty(parent, 'sink', { set(value) { this.seen = value; }, configurable: true }); // prettier-ignore
      for (let i = 0; i < padding; i++) parent[`pad${i}`] = i;
      const heir = link(parent);
      const use = new Function('o', 'n', 'o.sink = n; return [o.level, o.method?.(), o.seen].join()');
      for (let n = 0; n < 3; n++) use(heir, n);
      change(parent);
      outcomes.add(use(heir, 7)).add(use(heir, 7));
    }
  }
  console.log(`${name}:`, ...outcomes);
}

// Accessors that move while they run.
class Lazy {
  get value() {
    Object.defineProperty(this, 'value', { value: Lazy.count++ });
    return this.value;
  }
  static count = 0;
}
const valueOf = (object) => object.value;
console.log([new Lazy(), new Lazy()].flatMap((lazy) => [valueOf(lazy), valueOf(lazy), valueOf(lazy)]));

const changeling = Object.create({
  padding: 0,
  get kind() {
    Object.setPrototypeOf(this, { kind: 'second' });
    return 'first';
  },
});
const kindOf = (object) => object.kind;
console.log(kindOf(changeling), kindOf(changeling), kindOf(changeling));

// Built-in objects that come to shadow what they inherited.
const describe = (object) => object.toString();
for (const object of [JSON, parseInt, Array]) {
  describe(object);
  Object.assign(object, { toString: () => 'shadowed' });
  console.log(describe(object));
}
