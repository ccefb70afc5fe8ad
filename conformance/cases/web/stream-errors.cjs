// How web streams look, and what they say when misused.
const { report } = require('../../helpers/web.cjs');

function controlled(type) {
  let controller;
  const stream = new ReadableStream({ type, start: (given) => void (controller = given) });
  return { stream, controller };
}

function lent(view) {
  const { stream, controller } = controlled('bytes');
  const read = stream.getReader({ mode: 'byob' }).read(view);
  return { controller, read, request: controller.byobRequest };
}

const locked = (stream) => (stream.getReader?.() ?? stream.getWriter()) && stream;
const released = (holder) => holder.releaseLock() ?? holder;

const actions = [
  () => new ReadableStream().getReader(),
  () => new WritableStream().getWriter(),
  () => new TransformStream(),
  () => new TextDecoderStream('latin1'),
  () => new CountQueuingStrategy({ highWaterMark: '3' }),
  () => new ReadableStream(null),
  () => new ReadableStream({ type: 'other' }),
  () => new ReadableStream({}, { highWaterMark: -1 }),
  () => new ReadableStream().getReader({ mode: 'byob' }),
  () => new ReadableStreamDefaultController(),
  () => ReadableStream.from(1),
  () => ReadableStream.prototype.cancel.call({}),
  () => locked(new ReadableStream()).tee(),
  () => new ReadableStream().pipeTo(locked(new WritableStream())),
  () => released(new ReadableStream().getReader()).closed,
  () => released(new WritableStream().getWriter()).write(1),
  () => controlled('bytes').controller.enqueue(Buffer.from('pooled')),
  () => lent(new Uint8Array(4)).request.respond(5),
  () => lent(new Uint8Array(4)).request.respondWithNewView(new Uint8Array(3)),
  function splitElement() {
    const { controller, read } = lent(new Uint16Array(2));
    controller.enqueue(Uint8Array.of(1));
    controller.enqueue(Uint8Array.of(1, 2));
    return read;
  },
  () => new CompressionStream('zip'),
  () => new Response(new Blob(['not gzip at all']).stream().pipeThrough(new DecompressionStream('gzip'))).text(),
  () => structuredClone(new ReadableStream()),
];

(async () => {
  for (const [index, action] of actions.entries()) await report(index, action);
})();
