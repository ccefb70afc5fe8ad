// Making, slicing, searching and decoding small Buffers.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

let total = 0;
for (let i = 0; i < 200_000 * SCALE; i++) {
  const header = Buffer.allocUnsafe(4);
  header.writeUInt32BE(i);
  const message = Buffer.concat([header, Buffer.from('name: value')]);
  total += message.readUInt32BE(0) + message.indexOf('value', 4) + message.subarray(4).toString().length;
}
console.log(total);
