// A size that cannot be met is refused at once, and memory that shrinks during an atomic operation is noticed.
function show(label, attempt) {
  try {
    console.log(label, attempt());
  } catch (error) {
    console.log(label, error.name);
  }
}

for (const list of [{ length: 2 ** 32 }, Array(2 ** 30), { length: 2, 0: 5, 1: 7 }, null, 1]) {
  show('apply', () => Math.max.apply(null, list));
  show('Reflect.apply', () => Reflect.apply(Math.max, null, list));
  show('Reflect.construct', () => Reflect.construct(Array, list));
}
show('no new.target', () => Reflect.construct(Array, [], undefined));

for (const name of ['transfer', 'transferToFixedLength']) {
  show(name, () => new ArrayBuffer(8)[name](2 ** 50));
  show(name, () => new ArrayBuffer(8)[name]('16').byteLength);
}

for (const name of ['add', 'compareExchange', 'store']) {
  const memory = new ArrayBuffer(32, { maxByteLength: 64 });
  const shrinking = { valueOf: () => memory.resize(3) ?? 7 };
  show(name, () => Atomics[name](new Uint8Array(memory), 1, shrinking, 0));
}
