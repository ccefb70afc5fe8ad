// A global that is loaded on first use is described as the plain value that it is, so that stubs can replace it.
for (const name of ['fetch', 'URL', 'WebSocket', 'TextEncoder', 'structuredClone']) {
  const read = () => globalThis[name];
  const original = Object.getOwnPropertyDescriptor(globalThis, name);
  console.log(name, { ...original, value: original.value === read() });
  Object.defineProperty(globalThis, name, { ...original, value: 'stub' });
  console.log(read());
  Object.defineProperty(globalThis, name, original);
  console.log(read().name);
}
