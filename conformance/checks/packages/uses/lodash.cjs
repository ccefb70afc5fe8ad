// A sample of each category of function, the FP build and a single method's module.
const _ = require('lodash');
const fp = require('lodash/fp');
const at = require('lodash/at');

const users = [
  { name: 'ada', age: 36, tags: ['x', 'y'] },
  { name: 'bo', age: 40, tags: ['y'] },
  { name: 'cy', age: 36, tags: [] },
];
class Point {
  x = 1;
}
const values = [
  undefined,
  null,
  NaN,
  -0,
  1n,
  'text',
  Symbol.iterator,
  [1],
  { a: 1 },
  Object.create(null),
  new Point(),
  Point,
  Math.max,
  async () => {},
  /a/gy,
  new Date(0),
  new Map([[1, {}]]),
  new Set([1]),
  new WeakMap(),
  Buffer.from('a'),
  Float32Array.of(1),
  new ArrayBuffer(1),
  new DataView(new ArrayBuffer(1)),
  Object(1),
  new Proxy([], {}),
];

console.log(_.chunk(_.range(7), 3), _.zip([1, 2], 'ab'.split('')), _.xor([1, 2], [2, 3]), _.flattenDeep([1, [[2]]]));
console.log(
  _.groupBy(users, 'age'),
  _.orderBy(users, ['age', 'name'], ['desc', 'desc']),
  _.countBy(users, 'tags.length'),
);
console.log(_(users).flatMap('tags').uniq().map(_.toUpper).take(5).value(), _.meanBy(users, 'age'), _.round(4.006, 2));
console.log(
  _.merge({ a: [{ b: 1 }] }, { a: [{ c: 2 }] }),
  _.set({}, 'a[0].b["c.d"]', 1),
  at(users, '[1].name', '[9].name'),
);
for (const change of ['camelCase', 'kebabCase', 'startCase', 'deburr', 'escape', 'words', 'toArray']) {
  console.log(change, _[change]('déjà VuXML <2nd> 👩‍🚀'));
}
console.log(_.template('<% _.each(users, (user) => { %><%- user.name + "&" %> ${user.age}; <% }) %>')({ users }));

const predicates = _.functions(_).filter((name) => name.startsWith('is') && _[name].length === 1);
for (const value of values) console.log(value, predicates.filter((name) => _[name](value)).join(' '));
const tangled = { values };
tangled.self = tangled;
console.log(_.cloneDeep(tangled), _.isEqual(_.cloneDeep(tangled), tangled), _.attempt(JSON.parse, '{').message);

console.log(_.curry((a, b, c) => [a, b, c])(1)(_, 3)(2), _.flow(_.add, _.memoize(Math.sqrt))(7, 9));
console.log(fp.flow(fp.filter({ age: 36 }), fp.map('name'), fp.join('+'))(users), fp.set('a.b', 1)({}));
const throttled = _.throttle((value) => console.log('throttled', value), 60_000);
const debounced = _.debounce((value) => {
  console.log('debounced', value);
  throttled.cancel();
}, 5);
[1, 2, 3].forEach(_.over(debounced, throttled));
