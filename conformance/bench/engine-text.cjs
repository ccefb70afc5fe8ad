// Building, searching, splitting and replacing in a long text.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

let text = '';
for (let line = 0; line < 100_000 * SCALE; line++) text += `line ${line}: some words\n`;

let found = 0;
for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) found++;
for (const pattern = /\d+/g; pattern.exec(text); ) found++;
console.log(found, text.split('\n').length, text.replaceAll('some', 'a').length, text.replace(/\d+/g, '<$&>').length);
