// The index that `forEach` passes is no encoding.
const { Readable } = require('node:stream');

const stream = new Readable({ read() {} });
['a', 'é', 'c'].forEach(stream.push, stream);
console.log(String(stream.read()));
