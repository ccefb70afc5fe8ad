// A megabyte through each encoding and back.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

const samples = [Buffer.alloc(1 << 20, 'plain text, '), Buffer.from('déjà vu €'.repeat(80_000))];
let total = 0;
for (let i = 0; i < 20 * SCALE; i++) {
  for (const sample of samples) {
    for (const encoding of ['utf8', 'base64', 'hex', 'latin1', 'utf16le']) {
      total += Buffer.from(sample.toString(encoding), encoding).length;
    }
    total += new TextEncoder().encode(new TextDecoder().decode(sample)).length;
  }
}
console.log(total);
