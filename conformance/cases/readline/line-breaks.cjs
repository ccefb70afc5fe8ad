// Every kind of break, wherever the chunks end, and a question that takes a line from the middle of a chunk.
const { createInterface } = require('readline');
const { PassThrough } = require('stream');

const text = 'a\nb\r\nc\rd\u2028é\u2029\n\r\n😀\r\r\nend';
const results = new Set();
for (let cut = 0; cut <= Buffer.byteLength(text); cut++) {
  const input = new PassThrough();
  const lines = [];
  createInterface({ input, crlfDelay: Infinity })
    .on('line', (line) => lines.push(line))
    .on('close', () => results.add(JSON.stringify(lines)));
  input.write(Buffer.from(text).subarray(0, cut));
  input.end(Buffer.from(text).subarray(cut));
}

const input = new PassThrough();
const reader = createInterface({ input }).on('line', (line) => {
  console.log('line', line.length);
  if (line === 'ask') reader.question('', (answer) => console.log('answer', answer));
});
input.write('ask\nyes\n');
for (let count = 0; count < 100; count++) input.write('x'.repeat(100));
input.end('\n');
process.on('exit', () => console.log(results));
