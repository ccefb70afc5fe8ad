// Iterators under array patterns, rests after nested patterns, and computed keys in assignments.
const endless = { [Symbol.iterator]: () => ({ next: () => (console.log('next'), { done: true }) }) };
const [first, second = 'default'] = endless;
console.log(first, second);
for (const round of [1, 2]) {
  try { const [value] = (function* () { throw round; })(); console.log(value); } catch (error) { console.log(error); }
}
const { inner: { kept }, ...rest } = { inner: { kept: 1 }, other: 2 };
console.log(kept, rest);
let value;
({ ['a']: value = 1, ['b']: { length: rest.other } } = { b: 'xyz' });
console.log(value, rest);
