const { inspect } = require('util');

const value = {
  z: 1234567.5,
  a: ['text', null, new Date(0)],
  deep: { er: { est: {} } },
  get twice() {
    return this.z * 2;
  },
};
for (const options of [
  { depth: 0 },
  { depth: null },
  { compact: false },
  { compact: true, breakLength: 30 },
  { compact: 1 },
  { sorted: true },
  { sorted: (left, right) => right.length - left.length },
  { getters: true },
  { showHidden: true },
  { maxArrayLength: 1, maxStringLength: 2 },
  { numericSeparator: true },
  { breakLength: Infinity },
])
  console.log(inspect(value, options));

console.log(inspect(new Proxy({ a: 1 }, {}), { showProxy: true }));
console.log(JSON.stringify(inspect(value.a, { colors: true })));
inspect.styles.string = 'blue';
console.log(JSON.stringify(inspect('restyled', false, 2, true)));
inspect.defaultOptions.depth = 0;
console.log(value);
