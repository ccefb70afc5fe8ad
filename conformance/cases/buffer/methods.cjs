const text = Buffer.from('abcabc');
console.log(text.indexOf('bc', 2), text.lastIndexOf(98, -3), text.includes(Buffer.from('ca')), text.indexOf('', 9));
console.log(Buffer.from('\u6100a', 'ucs2').indexOf('\u6161', 'ucs2'), text.compare(text, 3, 6, 0, 3));
console.log(
  text.copy(text, 1),
  `${text}`,
  `${text.fill('xy', 3)}`,
  text.subarray(-2).swap16(),
  text.map((byte) => byte - 32),
);
console.log(Buffer.concat([text, text], 8), Buffer.from({ type: 'Buffer', data: [257] }).toJSON());
console.log(Buffer.copyBytesFrom(new Uint16Array([1, 2, 3]), 1, 1), Object.assign(Buffer.alloc(51), { extra: [1] }));

const numbers = Buffer.alloc(8);
console.log(numbers.writeIntBE(-2, 1, 3), numbers.readUInt32LE(), numbers.readIntBE(1, 3));
console.log(numbers.writeDoubleBE(-1.5), numbers.readBigInt64BE(), numbers.readFloatBE());

const attempts = [
  () => numbers.readUInt16LE(7),
  () => numbers.writeInt8(128),
  () => numbers.writeBigUInt64LE(-1n),
  () => Buffer.alloc(-1),
  () => Buffer.alloc(2 ** 50),
  () => Buffer.alloc(2, 'zz', 'hex'),
  () => Buffer.from(new ArrayBuffer(1), 2),
  () => Buffer.concat([text, 'text']),
];
for (const attempt of attempts) {
  try {
    attempt();
  } catch ({ name, code, message }) {
    console.log(name, code, message);
  }
}
