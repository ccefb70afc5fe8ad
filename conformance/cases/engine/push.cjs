// `push` writes straight into an array only when nothing could refuse or see that.
function push(array, ...values) {
  try {
    console.log(Array.prototype.push.apply(array, values), array);
  } catch (error) {
    console.log(error.name, array);
  }
}

for (const value of [1, 1.5, 'text', undefined]) push([1], value);
push([1]);
push([1], 2, 3);
push(new Array(3), 1);
push(Object.assign([1], { extra: true }), 2);
push(Object.freeze([1]), 2);
push(Object.preventExtensions([1]), 2);
push(Object.defineProperty([1], 'length', { writable: false }), 2);
push(new Array(2 ** 31 - 1), 1);
push(new Array(2 ** 32 - 1), 1);
push({ length: 1 }, 2);
push(new Proxy([], { set: (target, key, value) => (console.log('set', key), Reflect.set(target, key, value)) }), 1);
push(Object.setPrototypeOf([], { set 0(value) { console.log('inherited setter', value); } }), 1);

const seen = [];
for (const prototype of [Array.prototype, Object.prototype]) {
  Object.defineProperty(prototype, 5, { set(value) { seen[seen.length] = value; }, configurable: true });
  const array = [0, 1, 2, 3, 4];
  array.push('caught');
  delete prototype[5];
  console.log(array, seen);
}

const words = [];
for (let index = 0; index < 200_000; index++) words.push(`w${index}`);
console.log(words.length, words[70_000], new Set(words).size);
