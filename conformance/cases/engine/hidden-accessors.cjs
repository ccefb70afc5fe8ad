// An inherited accessor that makes a property of the receiver's own is not asked again by code that has called it before.
const fs = require('fs');

const dates = { atime: (it) => it.atime, mtime: (it) => it.mtime, ctime: (it) => it.ctime, birthtime: (it) => it.birthtime };
for (const bigint of [false, true]) {
  for (const [name, read] of Object.entries(dates)) {
    const kept = [fs.statSync(__filename, { bigint }), fs.statSync(__filename, { bigint })];
    const isSteady = kept.every((stats) => read(stats) === read(stats));
    kept[1][name] = new Date(5);
    console.log(name, isSteady, read(kept[1]).getTime());
  }
}

const setters = [
  [() => fs.statSync(__filename), (it, value) => (it.mtime = value), (it) => it.mtime],
  [() => Object.create(globalThis), (it, value) => (it.TextEncoder = value), (it) => it.TextEncoder],
];
for (const [make, write, read] of setters) {
  const objects = [make(), make(), make()];
  for (const value of [1, 2]) for (const object of objects) write(object, value);
  console.log(objects.map(read), read(make()) === 2);
}
