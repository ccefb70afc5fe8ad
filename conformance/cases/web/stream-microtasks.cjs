// The microtask in which each step of a web stream happens.
const { countMicrotasks } = require('../../helpers/web.cjs');

const filled = (count, type) => new ReadableStream({
  type,
  start(controller) {
    for (let value = 0; value < count; value++) controller.enqueue(type ? Uint8Array.of(value) : value);
    controller.close();
  },
});
const pulled = (note, highWaterMark, left = 3) => new ReadableStream({
  pull(controller) {
    note('pull');
    if (left > 0) controller.enqueue(left--);
    else controller.close();
  },
  cancel: async () => note('cancel'),
}, { highWaterMark });
const sink = (note, highWaterMark = 1) => new WritableStream({
  write: (chunk) => note(`write${chunk}`),
  close: () => note('close'),
  abort: () => note('abort'),
}, { highWaterMark });

async function read(note, stream, label = 'read') {
  const reader = stream.getReader();
  for (let step; !(step = await reader.read()).done; ) note(`${label}${step.value}`);
  note('end');
}

async function iterate(note, stream) {
  for await (const value of stream) note(`got${value}`);
  note('end');
}

function writeTwo(watch, stream) {
  const writer = stream.getWriter();
  watch('first', writer.write(1));
  watch('second', writer.write(2));
  watch('closed', writer.close());
}

countMicrotasks({
  'async start': (note) => new ReadableStream({ async start() {}, pull: () => note('pull') }),
  read: (note) => read(note, pulled(note, 1)),
  cancel: (note, watch) => watch('cancelled', pulled(note, 1).cancel()),
  'read into a view': (_, watch) => watch('read', filled(1, 'bytes').getReader({ mode: 'byob' }).read(new Uint8Array(1))),
  write: (note, watch) => writeTwo(watch, sink(note)),
  abort: (note, watch) => watch('aborted', sink(note).abort()),
  'iterate a queue': (note) => iterate(note, filled(3)),
  'iterate with no queue': (note) => iterate(note, pulled(note, 0)),
  'calls of an iterator wait for each other'(_, watch) {
    const iterator = filled(2).values();
    for (const name of ['next', 'next', 'next', 'return']) watch(name, iterator[name]());
  },
  'from an array': (note) => read(note, ReadableStream.from([1, Promise.resolve(2)])),
  'from a generator': (note) => read(note, ReadableStream.from((async function* () { yield 1; })())),
  tee: (note) => filled(2).tee().forEach((branch, side) => read(note, branch, 'ab'[side])),
  'tee of bytes': (note) => filled(2, 'bytes').tee().forEach((branch, side) => read(note, branch, 'ab'[side])),
  'pipe a queue': (note, watch) => watch('piped', filled(3).pipeTo(sink(note))),
  'pipe with no queue': (note, watch) => watch('piped', pulled(note, 0).pipeTo(sink(note))),
  'pipe bytes': (note, watch) => watch('piped', filled(3, 'bytes').pipeTo(sink(note, 9))),
  'pipe aborted': (note, watch) => watch('piped', pulled(note, 0).pipeTo(sink(note), { signal: AbortSignal.abort() })),
  transform(note, watch) {
    const { readable, writable } = new TransformStream({
      transform: (chunk, controller) => controller.enqueue(chunk * 10),
      flush: () => note('flush'),
    });
    read(note, readable);
    writeTwo(watch, writable);
  },
  'transform cancelled': (note, watch) => watch('done', new TransformStream({ cancel: () => note('cancel') }).readable.cancel()),
  'transform aborted': (note, watch) => watch('done', new TransformStream({ cancel: () => note('cancel') }).writable.abort()),
  blob: (_, watch) => ['arrayBuffer', 'text', 'bytes'].forEach((name) => watch(name, new Blob(['a'])[name]())),
  bodies(note, watch) {
    watch('none', new Response().text());
    watch('text', new Response('1').json());
    watch('stream', new Response(filled(2, 'bytes')).text());
    read(note, new Response('a').body);
  },
});
