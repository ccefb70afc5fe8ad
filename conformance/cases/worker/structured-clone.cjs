// What survives a clone, and what is refused.
const ring = { map: new Map([[1, new Set([2n ** 70n])]]), holes: Object.assign([], { 2: -0, extra: 1 }) };
ring.self = ring;
const buffer = new ArrayBuffer(4);
const views = structuredClone([new Uint16Array(buffer, 2), new DataView(buffer)]);

console.log(structuredClone(ring));
console.log(structuredClone([new Date(0), /a\/b/giy, Object(1), Object('é\ud800'), Object(-5n), Buffer.alloc(1)]));
console.log(
  structuredClone(
    new (class Point {
      x = 1;
      get y() {
        return 2;
      }
    })(),
  ),
);
console.log(views[0].buffer === views[1].buffer, views[0].byteOffset);

const error = structuredClone(Object.assign(new RangeError('text', { cause: [1] }), { code: 'lost' }));
console.log(error instanceof RangeError, error.message, error.cause, error.code);
console.log(structuredClone(buffer, { transfer: [buffer] }).byteLength, buffer.detached);

for (const value of [
  () => 1,
  Symbol('s'),
  Promise.resolve(),
  new WeakMap(),
  new Proxy({}, {}),
  buffer,
  new MessageChannel().port1,
]) {
  try {
    structuredClone({ value });
  } catch ({ name, message }) {
    console.log(name, message);
  }
}
