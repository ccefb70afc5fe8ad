// Line breaks, columns, limits and cycles.
const range = (length, item = (index) => index) => Array.from({ length }, (_, index) => item(index));
const cyclic = { list: [] };
cyclic.list.push(cyclic, cyclic.list);

console.log(
  range(7),
  range(120, (index) => index ** 2),
);
console.log(range(20, (index) => '日本'.repeat(index % 3)));
console.log(range(8, (index) => ({ index })));
console.log({ a: { b: { c: { d: 1 }, e: [1], f: [] } } });
console.log({ first: 'x'.repeat(40), second: 'y'.repeat(40), text: 'a long line\n'.repeat(8) });
console.log(cyclic);
