const { Duplex, PassThrough, Readable, addAbortSignal, compose } = require('stream');
const consumers = require('stream/consumers');
const { finished, pipeline } = require('stream/promises');

const numbers = () => Readable.from([1, 2, 3, 4]);
const failure = (promise) => promise.then(() => 'no failure', (error) => error.code ?? error.message);

async function* shout(source) {
  for await (const chunk of source) yield `${chunk}`.toUpperCase();
}

(async () => {
  console.log(await numbers().filter((n) => n > 1).flatMap((n) => [n, n]).drop(1).take(4).toArray());
  console.log(await numbers().reduce((sum, n) => sum + n), await numbers().find((n) => n > 2), await numbers().every(Boolean));
  console.log(await failure(Readable.from([]).reduce(() => {})), await failure(Readable.from([null]).toArray()));

  console.log(await consumers.text(compose(shout, new PassThrough()).end('composed')));
  console.log(await consumers.json(Readable.from(['{"a"', Buffer.from(':1}')])));
  console.log(await consumers.buffer(Duplex.from(Promise.resolve('promised'))), await consumers.arrayBuffer(Duplex.from('ab')));
  const sink = Duplex.from(async (source) => console.log(await Array.fromAsync(source)));
  await pipeline(['a', 'b'], shout, sink);
  console.log(await pipeline(numbers(), async (source) => (await source.toArray()).length));

  const broken = Duplex.from(async function* (source) {
    for await (const chunk of source) yield Promise.reject(new Error(`bad ${chunk}`));
  });
  console.log(await failure(pipeline(numbers(), broken, new PassThrough())));
  const waiting = Duplex.from(shout).resume();
  setImmediate(() => waiting.destroy(new Error('while waiting for input')));
  console.log(await failure(finished(waiting)));

  const controller = new AbortController();
  const endless = addAbortSignal(controller.signal, new PassThrough());
  const running = pipeline(new PassThrough(), new PassThrough(), { signal: controller.signal });
  controller.abort();
  console.log(await failure(running), await failure(finished(endless)), await failure(finished(numbers().destroy())));
})();
