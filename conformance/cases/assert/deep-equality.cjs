// For each pair: whether it is loosely, strictly and partially equal.
const assert = require('assert');
const { createSecretKey } = require('crypto');

const loop = () => {
  const list = [];
  list.push({ list });
  return list;
};
const key = Symbol('key');
const pairs = {
  coerced: [{ a: 1 }, { a: '1' }],
  zeros: [[0], [-0]],
  nan: [[NaN], [NaN]],
  cycles: [loop(), loop()],
  prototypes: [new (class A {})(), {}],
  symbols: [{ [key]: 1 }, { [key]: 2 }],
  superset: [{ a: 1, b: 2 }, { a: 1 }],
  subsequence: [
    [1, 2, 3],
    [1, 3],
  ],
  sets: [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }])],
  maps: [
    new Map([
      [{}, 1],
      [{}, 2],
    ]),
    new Map([
      [{}, 2],
      [{}, 2],
    ]),
  ],
  dates: [new Date(0), new Date(1)],
  patterns: [/a/g, /a/i],
  errors: [new Error('a', { cause: 1 }), new Error('a')],
  bytes: [Buffer.from('ab'), new Uint8Array([97, 98])],
  floats: [new Float64Array([0]), new Float64Array([-0])],
  weak: [new WeakSet(), new WeakSet()],
  urls: [new URL('http://a'), new URL('http://b')],
  keys: [createSecretKey('a'), createSecretKey('b')],
  proxied: [new Proxy([1], {}), [1]],
};
const holds = (assertion, pair) => {
  try {
    assertion(...pair);
    return true;
  } catch {
    return false;
  }
};
for (const [name, pair] of Object.entries(pairs)) {
  console.log(
    name,
    [assert.deepEqual, assert.deepStrictEqual, assert.partialDeepStrictEqual].map((check) => holds(check, pair)),
  );
}
