// env: TERM=xterm
const readline = require('readline');
const { PassThrough, Readable, Writable } = require('stream');

const output = new Writable({ write: (chunk, _, done) => done(console.log('wrote', JSON.stringify(`${chunk}`))) });

(async () => {
  const euro = Buffer.from('€');
  const chunks = ['one\r', '\ntwo\rthree\n\n', euro.subarray(0, 1), euro.subarray(1), '\u2028last'];
  console.log(await Array.fromAsync(readline.createInterface({ input: Readable.from(chunks), crlfDelay: Infinity })));

  const input = new PassThrough();
  const rl = readline.promises.createInterface({ input, output });
  for (const event of ['line', 'pause', 'close']) rl.on(event, (line) => console.log(event, line));
  const answer = rl.question('name? ');
  input.write('Ada\nunasked\n');
  console.log(await answer, rl.getPrompt());
  rl.close();
  console.log(await rl.question('late? ').catch((error) => error.code));

  const terminal = readline.promises.createInterface({ input, output, terminal: true });
  const controller = new AbortController();
  const withdrawn = terminal.question('wait? ', { signal: controller.signal });
  controller.abort();
  console.log(await withdrawn.catch((error) => error.name));
  const interrupted = terminal.question('stop? ');
  terminal.write(null, { ctrl: true, name: 'c' });
  console.log(await interrupted.catch((error) => error.message), terminal.closed);

  const masked = readline.createInterface({ input, output, terminal: true });
  masked._writeToOutput = () => output.write('*');
  masked.on('line', console.log).write('secret\n');
  masked.close();

  readline.cursorTo(output, 1, 2);
  await new readline.promises.Readline(output).moveCursor(-1, 3).clearLine(1).clearScreenDown().commit();
})();
