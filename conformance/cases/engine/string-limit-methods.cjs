// A method whose result would be too long for a string throws before it makes one.
const half = 'x'.repeat(2 ** 28);
const methods = [
  () => half.concat(half),
  () => 'a'.padEnd({ valueOf: () => 2 ** 29 }),
  () => 'a'.padStart('1e12', 'b'),
  () => 'a'.padStart(1e12, ''),
  () => half.repeat(2),
];
for (const method of methods) {
  try {
    console.log(method().length);
  } catch (error) {
    console.log(`${error}`);
  }
}
console.log('a'.concat(1, null, [2]), String.raw({ raw: 'abc' }, 1), String.raw`a${1}\n${2}`);
