// A program's code runs in the middle of a stream's steps, and throws, overflows the stack or ends the stream there.
const show = (name, promise) => promise.then((value) => console.log(name, value), (error) => console.log(name, error?.code ?? error?.name ?? error));
const overflow = () => overflow() + 1;

(async () => {
  await show('cancel', new ReadableStream({ cancel: () => 'ignored' }).cancel());
  await show('pull overflows', new ReadableStream({ pull: overflow }).getReader().read());
  await show('pull throws undefined', new ReadableStream({ pull() { throw undefined; } }).getReader().read());
  await show('write overflows', new WritableStream({ write: overflow }).getWriter().write(1));
  await show('bad size', new WritableStream({}, { size: () => -1 }).getWriter().write(1));

  const errorsItself = new ReadableStream({ start: (controller) => void (globalThis.source = controller) }, { size: () => (source.error('in size'), 1) });
  source.enqueue(1);
  await show('size fails the stream', errorsItself.getReader().read());

  const writer = new WritableStream({}, { size: () => (writer.releaseLock(), 1) }).getWriter();
  await show('size releases the lock', writer.write(1));

  const reader = new ReadableStream({ pull: (controller) => (reader.releaseLock(), controller.enqueue(1)) }, { highWaterMark: 0 }).getReader();
  await show('pull releases the lock', reader.read());

  const stopped = new TransformStream({ transform: (chunk, controller) => (controller.enqueue(chunk), controller.terminate()) });
  await show('transform terminates', Array.fromAsync(ReadableStream.from([1, 2, 3]).pipeThrough(stopped)));

  let long = ReadableStream.from([1, 2]);
  for (let stage = 0; stage < 300; stage++) long = long.pipeThrough(new TransformStream());
  await show('300 stages', Array.fromAsync(long));

  for (const type of [CountQueuingStrategy, ByteLengthQueuingStrategy]) console.log(new type({ highWaterMark: 2 }), type.length);
  console.log(CompressionStream.name, `${new DecompressionStream('gzip')}`);
})();
