// The methods that move elements agree with their generic forms, whatever an array holds and however it was filled.
let seed = 1;
const random = (below) => (seed = (seed * 75) % 65537) % below;
const makers = [(n) => n, (n) => n + 0.5, (n) => `s${n}`, (n) => (n % 9 ? n : -0)];
class Stack extends Array {}

function backwards(length, make) {
  const array = [];
  for (let i = length - 1; i >= 0; i--) array[i] = make(i);
  return array;
}
const builders = [
  (make) => Array.from({ length: 40 }, (_, i) => make(i)),
  (make) => backwards(40, make),
  (make) => Stack.from({ length: 40 }, (_, i) => make(i)),
  (make) => Object.assign(backwards(30, make), { 39: 'after a hole' }),
];
const show = (list) => Array.from(list, (value, i) => (i in list ? `${Object.is(value, -0) || value}` : 'hole')).join();

let mismatches = 0;
for (const build of builders) {
  for (const make of makers) {
    const array = build(make);
    const generic = { ...array, length: array.length };
    for (let step = 0; step < 40; step++) {
      const method = ['shift', 'pop', 'unshift', 'splice'][random(4)];
      const items = Array.from({ length: random(4) }, () => (random(12) ? make : makers[random(4)])(random(99)));
      const args = method === 'splice' ? [random(60) - 20, random(4) - 1, ...items] : items;
      const [got, wanted] = [array, generic].map((list) => [Array.prototype[method].apply(list, args)].flat());
      if (show(got) !== show(wanted) || show(array) !== show(generic)) mismatches++;
    }
    const copy = [0, ...array, 'x', ...[1.5], ...new Set([2])];
    if (`${copy}` !== `0,${Array.from(array)},x,1.5,2`) mismatches++;
    const kept = array.slice(0, 17);
    while (array.length > 17) array.length--;
    if (show(array) !== show(kept) || 17 in array) mismatches++;
  }
}
console.log(mismatches, Stack.of(1, 2).splice(0, 1), [1, 2, 3].splice(1), [1, 2].splice(), [1, 2].splice(0, undefined));

const frozen = Object.freeze(backwards(40, String));
for (const method of ['shift', 'pop', 'unshift', 'splice']) {
  try {
    frozen[method](0, 1);
  } catch (error) {
    console.log(method, error.name, frozen.length);
  }
}
