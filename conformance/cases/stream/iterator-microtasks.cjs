// A stream's async iterator settles each call after as many microtasks as Node's does.
const { Readable } = require('stream');

let clock = 0;
function startClock() {
  clock = 0;
  const step = () => ++clock < 20 && queueMicrotask(step);
  queueMicrotask(step);
}

const note = (...words) => console.log(`  m${clock}`, ...words);
const turn = () => new Promise(setImmediate);

function watch(label, promise) {
  promise.then((result) => note(label, result), (error) => note(label, 'rejected', error.code ?? error.message));
}

/** Each step runs in a turn of its own. A word calls the iterator or the stream. */
async function scenario(...steps) {
  console.log(steps.join(' | '));
  const stream = new Readable({ objectMode: true, read() {} });
  stream._destroy = (error, done) => {
    note('_destroy', error?.code ?? error?.message);
    done(error);
  };
  const iterator = stream[Symbol.asyncIterator]();
  const words = {
    next: () => watch('next', iterator.next()),
    return: () => watch('return', iterator.return(7)),
    returnPromise: () => watch('return', iterator.return(Promise.resolve(7))),
    throw: () => watch('throw', iterator.throw(new Error('thrown'))),
    push: () => stream.push('chunk'),
    pushPromise: () => stream.push(Promise.resolve('promised')),
    pushRejection: () => stream.push(Promise.reject(new Error('rejected chunk'))),
    end: () => stream.push(null),
    fail: () => stream.destroy(new Error('failed')),
    destroy: () => stream.destroy(),
  };
  for (const step of steps) {
    await new Promise((resolve) => setImmediate(() => {
      startClock();
      step.split(' ').forEach((word) => words[word]());
      resolve();
    }));
    await turn();
  }
}

(async () => {
  await scenario('push next');
  await scenario('push push push next next next');
  await scenario('next', 'push');
  await scenario('next next next', 'push push', 'end', 'next next');
  await scenario('push end next next next');
  await scenario('next', 'fail', 'next');
  await scenario('next next', 'destroy');
  await scenario('push push next', 'fail', 'next next');
  await scenario('pushPromise next');
  await scenario('next', 'pushPromise');
  await scenario('pushRejection next');
  await scenario('next next', 'pushPromise push');
  await scenario('next next', 'pushRejection');
  await scenario('return');
  await scenario('return next');
  await scenario('throw next');
  await scenario('push next', 'return next return');
  await scenario('push next return next');
  await scenario('push next', 'returnPromise next');
  await scenario('push next', 'throw next throw');
  await scenario('next return next', 'push');
  await scenario('next throw next', 'push');
})();
