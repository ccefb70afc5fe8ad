const { isUtf8, transcode } = require('buffer');

for (const encoding of ['utf8', 'UCS-2', 'latin1', 'ascii']) {
  const bytes = Buffer.from('aé€😀\ud800', encoding);
  console.log(
    encoding,
    bytes.toString('hex'),
    escape(bytes.toString(encoding)),
    Buffer.byteLength('aé€😀\ud800', encoding),
  );
}
for (const text of ['YWJj', 'YQ', 'Y W\nJ*j', '-_+/', 'YQ==YQ==', 'YW\u0141Jj', 'Y'])
  console.log(Buffer.from(text, 'base64'));
for (const text of ['0aFf', '0az1', 'abc', '\u0141\u0141']) console.log(Buffer.from(text, 'hex'));
console.log(Buffer.from([251, 255]).toString('base64'), Buffer.from([251, 255]).toString('base64url'));
console.log(escape(Buffer.from('f09f41e282c0', 'hex').toString()), isUtf8(Buffer.from([0xc0, 0x80])));

const small = Buffer.alloc(4);
console.log(small.write('a€€'), small.write('€€', 2), small.write('abc', 1, 'utf16le'), small);
console.log(transcode(Buffer.from('é€'), 'utf8', 'latin1'), btoa('é'), atob('6Q =='));
for (const attempt of [() => atob('a'), () => btoa('€'), () => small.toString('klingon')]) {
  try {
    attempt();
  } catch ({ name, code, message }) {
    console.log(name, code, message);
  }
}
