const { StringDecoder } = require('string_decoder');

const text = 'aé€😀';
for (const encoding of ['utf8', 'utf16le', 'base64']) {
  const decoder = new StringDecoder(encoding);
  const pieces = [...Buffer.from(text, encoding === 'utf16le' ? encoding : 'utf8')].map((byte) =>
    decoder.write(Buffer.of(byte)),
  );
  console.log(encoding, [...pieces, decoder.end()].join('|'));
}

function OldSubclass() {
  StringDecoder.call(this, 'utf-8');
}
Object.setPrototypeOf(OldSubclass.prototype, StringDecoder.prototype);
const old = new OldSubclass();
console.log(old.encoding, old.write(Buffer.of(0x61, 0xe2)), old.lastNeed, escape(old.end()));

const streaming = new TextDecoder('utf-16be');
console.log(
  streaming,
  streaming.decode(Uint8Array.of(0xfe, 0xff, 0x20), { stream: true }),
  streaming.decode(Uint8Array.of(0xac)),
);
console.log(
  new TextDecoder('shift_jis').decode(Uint8Array.of(0x82, 0xa0)),
  new TextEncoder().encodeInto(text, new Uint8Array(9)),
);
try {
  new TextDecoder('utf8', { fatal: true }).decode(Uint8Array.of(0xff));
} catch (error) {
  console.log(error.code);
}
