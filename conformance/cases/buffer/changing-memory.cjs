// Memory that is shared, grows, or is taken away while it is in use.
const fs = require('fs');

const shared = new SharedArrayBuffer(4);
Buffer.from(shared, 1).write('ab');
console.log(new Uint8Array(shared));

const resizable = new ArrayBuffer(2, { maxByteLength: 4 });
const following = Buffer.from(resizable);
resizable.resize(4);
console.log(following.fill(1));

const detached = Buffer.allocUnsafeSlow(4);
detached.buffer.transfer();
console.log(detached.length, detached.toString('hex'), Buffer.byteLength(detached));

const target = Buffer.alloc(4);
fs.read(fs.openSync(__filename), target, 0, 4, 0, (error, count) => console.log(error, count, target.length));
globalThis.moved = target.buffer.transfer();
