// Reading from null is told from reading from undefined, wherever the value came from, and the key is named.
const { attempt } = require('../../helpers/attempt.cjs');

const same = (value) => value;
const key = 'computed';
class Holder {
  #secret;
  static reveal(holder) {
    return holder.#secret;
  }
  own() {
    return this.field;
  }
}
const accesses = [
  (value) => value.name,
  (value) => same(value).name,
  (value) => [value][0].name,
  (value) => ({ value }).value.name.length,
  (value) => value[key],
  (value) => value[same(1) + 1],
  (value) => value[Symbol.iterator],
  (value) => value.method(console.log('an argument is not evaluated')),
  (value) => value.toString(),
  (value) => (value.name = console.log('an assigned value is evaluated')),
  (value) => (value[key] = 1),
  (value) => (value.count += 1),
  (value) => (value.text += 'more'),
  (value) => value.count++,
  (value) => (value.length = 0),
  (value) => ([value.first] = [1]),
  (value) => new value.Class(),
  (value) => value.tag`text`,
  (value) => ({ value })?.value.name,
  (value) => ({ inner: { value } })?.inner?.value.method(),
  (value) => ({ get: () => value })?.get()[key],
  (value) => Holder.prototype.own.call(value),
  (value) => Holder.reveal(value),
  (value) => eval(`${value}.name`),
  (value) => new Function('given', 'return given.name')(value),
  (value) => {
    let node = { next: { next: value } };
    node.seen = true;
    for (;;) node = node.next;
  },
  (value) => {
    let current = { name: 'first' };
    const reset = () => (current = value);
    return [current.name, reset(), current.name];
  },
];
for (const access of accesses) {
  for (const value of [null, undefined]) attempt(() => access(value));
}

// Each error keeps its own value and key, however late it is looked at.
const read = async (value, name) => value[name];
Promise.allSettled([read(null, 'a'), read(undefined, 'b')]).then((outcomes) => {
  for (const { reason } of outcomes) console.log(reason.message);
});
