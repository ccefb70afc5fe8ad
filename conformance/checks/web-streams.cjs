// Runs seeded random programs over web streams, and prints what happened in which microtask, one program a line.
// The outputs of two runtimes are then compared with `diff`.
//
//   RUNTIME web-streams.cjs [COUNT] [FIRST_SEED] [--steps]
const [count = 200, firstSeed = 1] = process.argv.slice(2).filter((arg) => arg !== '--steps').map(Number);
const showsSteps = process.argv.includes('--steps');
const MICROTASKS = 150;

process.on('unhandledRejection', () => {});

async function run(seed) {
  let state = seed * 2654435761;
  const below = (limit) => Math.floor(((state = (Math.imul(state, 1103515245) + 12345) >>> 0) / 2 ** 32) * limit);
  const pick = (...choices) => choices[below(choices.length)];
  const events = [];
  let microtask = 0;
  const note = (text) => events.push(`${text}@${microtask}`);
  const show = (value) => (value?.done ? 'end' : (value?.value ?? ''));
  const watch = (name, promise) =>
    promise.then((value) => note(`${name}=${show(value)}`), (error) => note(`${name}!${error?.name ?? error}`));

  /** A method of a source, sink or transformer, which succeeds or fails at once or later. */
  const method = (name, work) => {
    const manner = pick('sync', 'sync', 'sync', 'async', 'async', 'slow', 'slow', below(3) ? 'sync' : pick('throws', 'rejects'));
    if (showsSteps) note(`(${name}:${manner})`);
    return (...args) => {
      note(name);
      if (manner === 'throws') throw name;
      if (manner === 'rejects') return Promise.reject(name);
      if (manner === 'slow') return Promise.resolve().then().then(() => work?.(...args));
      work?.(...args);
      return manner === 'async' ? Promise.resolve() : undefined;
    };
  };
  const mark = (least) => {
    const highWaterMark = pick(least, 1, 3);
    if (showsSteps) note(`(mark:${highWaterMark})`);
    return { highWaterMark };
  };
  const isBytes = below(4) === 0;
  let left = below(4);
  const produce = (controller) => {
    if (left > 0) return controller.enqueue(isBytes ? Uint8Array.of(left--) : left--);
    controller.close();
    controller.byobRequest?.respond(0);
  };
  const newWritable = () => new WritableStream({ write: method('write'), close: method('close'), abort: method('abort') }, mark(1));
  let readable = new ReadableStream({ type: isBytes ? 'bytes' : undefined, pull: method('pull', produce), cancel: method('cancel') }, mark(0));

  const shape = pick('plain', 'plain', 'through', 'tee');
  if (shape === 'through') {
    const transform = method('transform', (chunk, controller) => controller.enqueue(chunk));
    readable = readable.pipeThrough(new TransformStream({ transform, flush: method('flush'), cancel: method('stop') }, mark(1), mark(0)));
  } else if (shape === 'tee') {
    const [first, second] = readable.tee();
    readable = first;
    watch('other', below(2) ? second.cancel('other') : second.getReader().read());
  }

  const uses = {
    reader(reader = readable.getReader()) {
      watch('closed', reader.closed);
      return [() => reader.read(), () => reader.read(), () => reader.read(), () => reader.cancel('why')];
    },
    // One call at a time: where calls overlap, Node lets later ones overtake, and can fail an assertion of its own.
    iterator(iterator = readable.values(), isBusy = false) {
      const call = (name) => async () => {
        if (isBusy) return 'busy';
        isBusy = true;
        return iterator[name]().finally(() => (isBusy = false));
      };
      return ['next', 'next', 'next', 'return'].map(call);
    },
    pipe(controller = new AbortController()) {
      watch('pipe', readable.pipeTo(newWritable(), { signal: controller.signal, preventClose: below(5) === 0 }));
      return [async () => {}, async () => {}, async () => {}, async () => controller.abort('signal')];
    },
    writer(writer = newWritable().getWriter()) {
      watch('closed', writer.closed);
      return [() => writer.write(1), () => writer.write(2), () => writer.ready, () => pick(true, false) ? writer.close() : writer.abort('why')];
    },
  };
  const use = pick(...Object.keys(uses));
  const steps = uses[use]();
  const plan = Array.from({ length: 5 }, () => ({ at: below(20), step: pick(0, 1, 2, 0, 1, 2, 3) }));
  await new Promise((resolve) => {
    const tick = () => {
      if (++microtask < MICROTASKS) queueMicrotask(tick);
      else setImmediate(resolve);
      for (const { at, step } of plan) if (at === microtask) watch(`step${step}:${at}`, steps[step]());
    };
    queueMicrotask(tick);
  });
  console.log(seed, isBytes ? 'bytes' : 'values', shape, use, events.join(' '));
}

(async () => {
  for (let seed = firstSeed; seed < firstSeed + count; seed++) await run(seed);
})();
