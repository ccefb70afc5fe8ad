// What a full pipe cannot take waits in order, across the making of process.stdout, and is written before the exit.
const { spawn } = require('child_process');

const LINES = 3000;
const line = (number) => `${number} `.padEnd(200, '.');

if (process.argv[2] === 'writer') {
  for (let number = 0; number < LINES; number++) {
    if (number > LINES * 0.75 && number % 2) process.stdout.write(`${line(number)}\n`);
    else console.log(line(number));
  }
  console.error('all written');
} else {
  const child = spawn(process.execPath, [__filename, 'writer']);
  child.stderr.once('data', async () => {
    const lines = (await child.stdout.setEncoding('utf8').toArray()).join('').trimEnd().split('\n');
    console.log(
      lines.length,
      'lines, in order:',
      lines.every((text, number) => text === line(number)),
    );
  });
}
