// An object's rest lacks every key that the pattern names, whatever the key and wherever the rest goes.
const source = { foo: { x: 1 }, bar: [2], 0: 'zero', [Symbol.for('s')]: 3, other: 4 };
const action = { id: 'foo' };
let evaluated = 0;
const counted = (key) => (evaluated++, key);
{
  const { [action.id]: { x }, [counted('bar')]: [y] = [], ...rest } = source;
  console.log(x, y, rest);
}
{
  let x, rest;
  ({ [counted(action.id)]: { x }, 0: [], ...rest } = source);
  console.log(x, rest);
}
console.log((({ [action.id]: { x }, ...rest }) => [x, rest])(source));

class Store {
  items = source;
  take(id) {
    let taken;
    ({ [id]: taken, 0: this.zero, [counted(Symbol.for('s'))]: this.symbol, ...this.items } = this.items);
    return taken;
  }
}
const store = new Store();
console.log(store.take('foo'), store);

const holder = {};
for ({ [action.id]: { x: holder.x }, bar: holder.bar, ...holder['rest'] } of [source]) console.log(holder);
({ [action.id]: undeclaredValue, ...undeclaredRest } = source);
console.log(undeclaredValue, undeclaredRest, evaluated);
