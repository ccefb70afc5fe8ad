// A method that is replaced, on a stream or on any of its prototypes, is used from the next chunk on.
const { EventEmitter } = require('events');
const { Duplex, PassThrough, Readable, Transform, Writable } = require('stream');

async function run(label, pick, name) {
  const calls = [];
  let sent = 0;
  let restore;
  const source = new Readable({ objectMode: true, read: () => setImmediate(() => source.push(sent < 30 ? sent++ : null)) });
  const middle = new PassThrough({ objectMode: true });
  const sink = new Writable({
    objectMode: true,
    write(number, _, done) {
      if (number === 20) restore = replace(pick(middle), name, middle, calls);
      if (number === 23) restore();
      done();
    },
  });
  await new Promise((resolve) => source.pipe(middle).pipe(sink).on('finish', resolve));
  console.log(label, name, calls.join(' '));
}

function replace(holder, name, stream, calls) {
  const own = Object.getOwnPropertyDescriptor(holder, name);
  const original = holder[name];
  holder[name] = function (...args) {
    if (this === stream) calls.push(`${args.length}:${args[0]}`);
    return original.apply(this, args);
  };
  return () => (own ? Object.defineProperty(holder, name, own) : delete holder[name]);
}

(async () => {
  for (const name of ['push', 'read', '_write', 'emit']) {
    await run('own', (stream) => stream, name);
    await run('Transform', () => Transform.prototype, name);
    await run('Duplex', () => Duplex.prototype, name);
  }
  await run('EventEmitter', () => EventEmitter.prototype, 'emit');
})();
