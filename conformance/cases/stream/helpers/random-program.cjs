// Seeded random programs over streams. Each logs every hook, event, callback and result with the tick and the
// microtask in which it came, so two runtimes give the same log only if their order is the same.
const stream = require('stream');

const EVENTS = ['end', 'finish', 'prefinish', 'drain', 'close', 'error', 'pause', 'resume', 'pipe', 'unpipe'];
const STATE = ['readable', 'readableFlowing', 'readableLength', 'readableEnded', 'readableAborted', 'writable',
  'writableLength', 'writableNeedDrain', 'writableEnded', 'writableFinished', 'writableCorked', 'destroyed', 'closed'];
const ROUNDS = 6;
const CLOCK_LIMIT = 25;

function show(value) {
  if (value instanceof Error) return `<${value.code ?? value.message}>`;
  if (Array.isArray(value)) return `[${value.map(show)}]`;
  return Buffer.isBuffer(value) ? `b${value.toString('latin1')}` : String(value);
}

class Program {
  log = [];
  streams = [];
  ticks = CLOCK_LIMIT;
  microtasks = CLOCK_LIMIT;
  /** Bounds what hooks and listeners start by themselves. */
  fuel = 60;
  mayPipe = true;

  constructor(seed) {
    this.state = seed * 7919 + 1;
    this.objectMode = this.chance(30);
  }

  below(limit) {
    this.state = (this.state * 48271) % 2147483647;
    return this.state % limit;
  }

  chance(percent) {
    return this.below(100) < percent;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  note(what, ...values) {
    this.windClocks();
    this.log.push(`t${this.ticks} m${this.microtasks} ${what} ${values.map(show).join(' ')}`);
  }

  noting(what) {
    return (...values) => this.note(what, ...values.filter((value) => !(value instanceof stream)).slice(0, 1));
  }

  chunk() {
    return 'abcdefgh'.slice(this.below(9));
  }

  someTime(action) {
    this.pick([(run) => run(), (run) => run(), process.nextTick, queueMicrotask, setImmediate])(action);
  }

  answer(done, ...values) {
    this.someTime(() => done(this.chance(4) ? new Error('hook') : null, ...values));
  }

  options(name) {
    const program = this;
    const hook = (what) => (...args) => {
      this.note(`${name} ${what}`, ...args.slice(0, -1).map((arg) => (Array.isArray(arg) ? arg.length : arg)));
      this.answer(args.at(-1), ...(what === '_transform' && this.chance(80) ? [this.chunk()] : []));
    };
    return {
      objectMode: this.objectMode,
      highWaterMark: this.pick([0, 1, 2, 6, 20]),
      autoDestroy: this.chance(85),
      emitClose: this.chance(92),
      allowHalfOpen: this.chance(70),
      encoding: !this.objectMode && this.chance(15) ? 'utf8' : undefined,
      construct: this.chance(12) ? hook('_construct') : undefined,
      final: this.chance(35) ? hook('_final') : undefined,
      flush: this.chance(35) ? hook('_flush') : undefined,
      writev: this.chance(25) ? hook('_writev') : undefined,
      write: hook('_write'),
      transform: hook('_transform'),
      destroy: (error, done) => {
        this.note(`${name} _destroy`, error);
        this.someTime(() => done(error));
      },
      read() {
        program.note(`${name} _read`);
        const push = () => program.note(`${name} pushed`, this.push(program.chance(20) ? null : program.chunk()));
        if (program.fuel-- > 0) program.someTime(push);
      },
    };
  }

  make(kind) {
    const name = `${kind}${this.streams.length}`;
    const options = this.options(name);
    if (kind === 'Transform') Object.assign(options, { read: undefined, write: undefined, writev: undefined });
    return this.adopt(new stream[kind](options), name);
  }

  adopt(made, name) {
    for (const event of EVENTS) {
      made.on(event, (value) => {
        this.note(`${name} ${event}`, event === 'error' ? value : '');
        if (this.chance(8) && this.fuel-- > 0) this.act();
      });
    }
    this.streams.push(Object.assign(made, { name }));
    return made;
  }

  readingActions(target) {
    const onReadable = () => this.note(`${target.name} readable`, this.chance(85) && target.read(this.pick([undefined, 3])));
    // Piping only to later streams rules out cycles.
    const writable = this.streams.slice(this.streams.indexOf(target) + 1).filter((other) => other.write);
    return {
      read: () => target.read(this.pick([undefined, undefined, 0, 1, 5, 30])),
      push: () => target.push(this.chunk()),
      pushNull: () => target.push(null),
      unshift: () => target.unshift(this.chunk()),
      pause: () => target.pause().isPaused(),
      resume: () => target.resume().isPaused(),
      onData: () => void target.on('data', this.noting(`${target.name} data`)),
      offData: () => void target.listeners('data').slice(-1).forEach((listener) => target.off('data', listener)),
      onReadable: () => void target[this.pick(['on', 'once'])]('readable', onReadable),
      offReadable: () => void target.removeAllListeners('readable'),
      pipe: () => this.mayPipe && writable.length > 0 && target.pipe(this.pick(writable), { end: this.chance(80) }).name,
      unpipe: () => void target.unpipe(this.pick([undefined, ...writable])),
    };
  }

  writingActions(target) {
    const callback = (what) => (this.chance(50) ? this.noting(`${target.name} ${what} callback`) : undefined);
    const shared = (target.shared ??= this.noting(`${target.name} shared callback`));
    return {
      write: () => target.write(this.chunk(), callback('write')),
      writeThrice: () => [1, 2, 3].map(() => target.write(this.chunk(), shared)),
      writeQuietly: () => target.write(this.chunk()),
      cork: () => target.cork(),
      uncork: () => target.uncork(),
      end: () => void target.end(this.pick([undefined, 'z']), callback('end')),
    };
  }

  act() {
    const target = this.pick(this.streams);
    const actions = {
      state: () => STATE.map((name) => target[name]),
      finished: () => void stream.finished(target, this.noting(`${target.name} finished`)),
      destroy: () => this.chance(40) && target.destroy(this.pick([undefined, new Error('asked')])).destroyed,
      ...(target.read && this.readingActions(target)),
      ...(target.write && this.writingActions(target)),
    };
    const action = this.pick(Object.keys(actions));
    this.note(`${target.name}.${action}`);
    this.note('gave', actions[action]());
  }

  /** Keeps a tick and a microtask queued for a while, to tell apart the turns of each queue. */
  windClocks() {
    const tick = () => ++this.ticks < CLOCK_LIMIT && process.nextTick(tick);
    const microtask = () => ++this.microtasks < CLOCK_LIMIT && queueMicrotask(microtask);
    if (this.ticks === CLOCK_LIMIT) {
      this.ticks = 0;
      process.nextTick(tick);
    }
    if (this.microtasks === CLOCK_LIMIT) {
      this.microtasks = 0;
      queueMicrotask(microtask);
    }
  }

  /** Calls `round` in each of several turns of the loop, then lets everything come to rest. */
  async play(round) {
    for (let index = 0, seen = -1; index < ROUNDS || seen < this.log.length; index++) {
      seen = this.log.length;
      await new Promise((resolve) => {
        setImmediate(() => {
          this.windClocks();
          if (index < ROUNDS) round(index);
          setImmediate(resolve);
        });
      });
    }
    return this.log;
  }
}

function digest(log) {
  let hash = 0;
  for (const byte of Buffer.from(log.join('\n'))) hash = (hash * 31 + byte) >>> 0;
  return hash.toString(16);
}

/** Prints a digest of each seed's log. With the arguments `FIRST LAST`, prints those seeds' logs in full. */
async function runSeeds(count, round) {
  const [first = 1, last = count] = process.argv.slice(2).map(Number);
  for (let seed = first; seed <= last; seed++) {
    const program = new Program(seed);
    const log = await program.play((index) => round(program, index));
    console.log(`seed ${seed}: ${log.length} steps`, process.argv[2] ? `\n${log.join('\n')}` : digest(log));
  }
}

module.exports = { runSeeds };
