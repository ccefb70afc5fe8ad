// An object from which many keys are deleted keeps its order, its attributes and its accessors.
let seed = 1;
const random = (below) => (seed = (seed * 75) % 65537) % below;

for (const object of [{}, Object.create(null), new (class Table {})()]) {
  const model = new Map();
  const readFirst = () => object.k0;
  let mismatches = 0;
  for (let step = 0; step < 3000; step++) {
    const key = `k${random(120)}`;
    const action = random(step % 1000 < 500 ? 8 : 20);
    if (action > 5) {
      model.delete(key);
      delete object[key];
    } else {
      const value = action === 0 ? { get: () => step } : { value: step, writable: true };
      Object.defineProperty(object, key, { ...value, enumerable: true, configurable: true });
      model.set(key, step);
    }
    if (readFirst() !== model.get('k0') || key in object !== model.has(key)) mismatches++;
    if (step % 50 === 0 && `${Object.entries(object)}` !== `${[...model]}`) mismatches++;
  }
  console.log(mismatches, Reflect.ownKeys(object).length === model.size);
}

const table = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`k${i}`, i]));
Object.defineProperty(table, 'k1', { enumerable: false });
Object.defineProperty(table, 'k2', { configurable: false });
for (const key of Object.keys(table).slice(2, -2)) delete table[key];
console.log(table, JSON.stringify(table), { ...table }, table.k1, Reflect.deleteProperty(table, 'k2'));
console.log(Object.isFrozen(Object.freeze(table)), structuredClone(table));
