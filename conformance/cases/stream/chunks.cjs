// Reads cut across chunks and characters, and chunks of the wrong kind.
const { Readable, Writable } = require('stream');

const source = (options) => new Readable({ read() {}, ...options }).on('error', (error) => console.log(error.code));

const bytes = source();
for (const chunk of ['abc', new Uint8Array([100, 101]), new DataView(new ArrayBuffer(1))]) bytes.push(chunk);
console.log(bytes.read(2), bytes.read(9), bytes.read('2'), bytes.unshift('7a', 'hex'), bytes.read());

const text = source();
const euro = Buffer.from('€');
text.push(euro.subarray(0, 2));
text.setEncoding('utf8').push(Buffer.concat([euro.subarray(2), Buffer.from('uro'), euro.subarray(0, 1)]));
text.push(null);
console.log(text.readableLength, text.read(2), text.unshift('e282ac', 'hex'), text.read());

source().push(1);
source().on('data', () => {}).push(null, text.push('late'));
const sink = new Writable({ decodeStrings: false, write: (chunk, encoding, done) => done(console.log(chunk, encoding)) });
sink.setDefaultEncoding('LATIN1').write('é');
sink.write(new Uint16Array([1]));
for (const misuse of [() => sink.write(null), () => sink.write(1), () => sink.write('a', 'nope'), () => bytes.read(2 ** 31),
  () => source({ highWaterMark: -1 }), () => source({ defaultEncoding: 'nope' })]) {
  try {
    misuse();
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}
