// Reads and assignments that are repeated at one place see every change to a long chain of prototypes.
const { createHash } = require('crypto');

let state = 1;
const random = (limit) => (state = (state * 48271) % 2147483647) % limit;
const log = [];
const keys = ['a', 'b', 'length'];
const readers = [(o) => o.a, (o) => o.b, (o) => o.length];
const writers = [(o, v) => { o.a = v; }, (o, v) => { o.b = v; }, (o, v) => { o.length = v; }];

for (let family = 0; family < 40; family++) {
  const chain = [family % 4 ? {} : Object.create(null)];
  while (chain.length < 4) chain.push(Object.create(chain.at(-1)));
  const buffer = Buffer.alloc(3);
  Object.setPrototypeOf(buffer, chain[3]);
  const changes = [
    (o, k) => delete o[k],
    (o, k, n) => Reflect.defineProperty(o, k, { value: n, writable: true, enumerable: true, configurable: true }),
    (o, k, n) => Reflect.defineProperty(o, k, { value: n, writable: false, configurable: true }),
    (o, k, n) => Reflect.defineProperty(o, k, { get() { return -n - (this === o); }, set(v) { log.push(v); }, configurable: true }),
    (o, k, n) => Reflect.defineProperty(o, k, { get: () => n, set: undefined, configurable: true }),
    (o) => o !== chain[0] && Reflect.setPrototypeOf(o, chain[random(chain.indexOf(o))]),
    (o) => o === chain[2] && Reflect.setPrototypeOf(o, new Proxy(chain[1], { get: (t, k) => String(t[k]) })),
  ];
  for (let step = 0; step < 25; step++) {
    changes[random(changes.length)](chain[random(4)], keys[random(3)], random(100));
    const index = random(3);
    for (let turn = 0; turn < 12; turn++) {
      const heir = Object.create(chain[3]);
      if (turn === 10) Object.preventExtensions(heir);
      log.push(readers[index](heir), readers[index](buffer));
      writers[index](heir, turn);
      log.push(readers[index](heir), Object.hasOwn(heir, keys[index]));
      const other = Object.create(chain[turn % 3]);
      log.push(Reflect.set(chain[3], keys[index], turn, other), Object.keys(other).length);
    }
  }
  console.log(family, createHash('sha1').update(JSON.stringify(log.splice(0))).digest('hex').slice(0, 8));
}
