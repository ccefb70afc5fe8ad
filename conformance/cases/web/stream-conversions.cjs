// Web streams with Node's streams, files, codecs and threads.
const { once } = require('events');
const fs = require('fs');
const { Duplex, PassThrough, Readable, Writable, addAbortSignal, compose, isDisturbed, isErrored } = require('stream');
const { text } = require('stream/consumers');
const { finished, pipeline } = require('stream/promises');
const { Worker } = require('worker_threads');
const { report } = require('../../helpers/web.cjs');

const words = () => ReadableStream.from(['one ', 'two']);
const shout = () => new TransformStream({ transform: (chunk, output) => output.enqueue(`${chunk}`.toUpperCase()) });

(async () => {
  await report('toWeb', () => text(Readable.toWeb(Readable.from(['a', 'b'], { objectMode: false }))));
  await report('toWeb, destroyed', () => text(Readable.toWeb(new Readable().destroy())));
  await report('toWeb, unread', async () => {
    let reads = 0;
    Readable.toWeb(new Readable({ highWaterMark: 10, read() { reads++; this.push('abcd'); } }));
    await new Promise(setImmediate);
    return reads;
  });
  await report('fromWeb', () => text(Readable.fromWeb(words())));
  await report('fromWeb, failing sink', () => finished(Writable.fromWeb(new WritableStream({ write() { throw new Error('full'); } })).end('a')));
  await report('duplex both ways', () => text(Duplex.fromWeb(Duplex.toWeb(new PassThrough())).end('round')));
  await report('pipeline', () => pipeline(words(), shout(), new PassThrough(), text));
  await report('compose', () => text(compose(shout(), new TransformStream()).end('quiet')));
  await report('abort signal', async () => {
    const stream = addAbortSignal(AbortSignal.abort('why'), new ReadableStream());
    console.log(isErrored(stream), isDisturbed(stream));
    await finished(stream);
  });
  for (const format of ['gzip', 'deflate', 'deflate-raw', 'brotli']) {
    const stages = [new TextEncoderStream(), new CompressionStream(format), new DecompressionStream(format), new TextDecoderStream()];
    const halves = ReadableStream.from(['split \ud83d', '\ude00 pair']);
    await report(format, () => text(stages.reduce((stream, stage) => stream.pipeThrough(stage), halves)));
  }
  const source = fs.readFileSync(__filename, 'utf8');
  await report('file handle', async () => {
    const handle = await fs.promises.open(__filename);
    return [(await text(handle.readableWebStream({ autoClose: true }))) === source, handle.fd];
  });
  await report('file as a blob', async () => text(new Blob(['>', await fs.openAsBlob(__filename)]).slice(0, 15).stream()));
  await report('transfer', async () => {
    const transform = shout();
    const script = `
      const { parentPort, workerData } = require('worker_threads');
      const output = workerData.input.pipeThrough(workerData.transform);
      require('stream/consumers').text(output).then((all) => parentPort.postMessage(all));`;
    const input = words();
    const worker = new Worker(script, { eval: true, workerData: { input, transform }, transferList: [input, transform] });
    const [all] = await once(worker, 'message');
    await worker.terminate();
    return [all, input.locked === transform.writable.locked];
  });
})();
