// The arguments. Each is made afresh for its call, and none is an absolute path or leads out of the current folder.

/** Options that say where a call goes. They are never made up. */
const DESTINATION = new Set(
  `host hostname href port defaultPort path socketPath address localAddress localPort family
  lookup agent _defaultAgent createConnection proxyEnv socket handle _handle fd`.split(/\s+/),
);

/** What is offered to code that copies its options before it reads them. */
const OPTION_NAMES = `encoding flag flags mode signal recursive force start end highWaterMark objectMode length offset
  position buffer bufferSize withFileTypes filter interval timeout headers method maxHeaderSize key cert ca ALPNProtocols
  level windowBits chunkSize dictionary params maxOutputLength depth colors breakLength maxArrayLength input output
  terminal transfer type name format outputLength filename lineOffset columnOffset concurrency read write`.split(/\s+/);

const NUMBERS = [0, 1, 2, -1, 1.5, 16, 4096, 65536, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32, 2 ** 53 - 1, 1e300];
const STRINGS = [
  '',
  'file',
  'dir',
  'dir/new',
  'utf8',
  'hex',
  'utf16le',
  'base64',
  'sha256',
  'r+',
  'error',
  'data',
  'a\0b',
  '\ud800',
  'é😀',
  '%s%d%o%',
  '-1',
];
const CONSTANTS = [undefined, null, true, false, NaN, Infinity, -Infinity, 1n, -(2n ** 70n), Symbol('symbol')];

/** A generator of numbers in [0, 1) that depends only on `text`. */
function seededRandom(text) {
  let state = 1;
  for (let i = 0; i < text.length; i++) state = (state * 131 + text.charCodeAt(i)) % 2147483647;
  return () => (state = (state * 48271) % 2147483647 || 1) / 2147483647;
}

const pick = (list, random) => list[Math.floor(random() * list.length)];

/** Makes the values of one call, and does the harm that their getters and callbacks stand for. */
class Scene {
  #memory = [];
  #lists = [];
  #depth = 0;
  #meddlings = 0;
  /** Ways to disturb the call that is under way, beyond taking its memory. */
  disturbances = [];

  constructor(random, makers) {
    this.random = random;
    this.makers = makers;
  }

  pick(list) {
    return pick(list, this.random);
  }

  any() {
    if (this.#depth > 2) return 1;
    this.#depth++;
    try {
      return this.pick(this.makers).make(this);
    } finally {
      this.#depth--;
    }
  }

  memory(options) {
    const memory = new ArrayBuffer(32, options);
    new Uint8Array(memory).fill(97);
    this.#memory.push(memory);
    return memory;
  }

  list(...items) {
    this.#lists.push(items);
    return items;
  }

  /** Detaches or shrinks the call's buffers, empties its arrays, and perhaps closes or re-enters its object. */
  meddle(result) {
    if (this.#meddlings++ > 3) return result;
    try {
      for (const memory of this.#memory.splice(0)) memory[memory.resizable ? 'resize' : 'transfer'](3);
      for (const list of this.#lists.splice(0)) list.length = 0;
      this.pick(this.disturbances)();
    } catch {
      // A refusal is as good an answer as any.
    }
    return result;
  }

  /** An object that may have any option at all, besides the `fixed` ones. */
  options(fixed = {}) {
    const offered = Object.fromEntries([1, 2, 3].map(() => [this.pick(OPTION_NAMES), undefined]));
    let answers = 0;
    const get = (target, key) => {
      if (typeof key === 'symbol' || key in fixed || DESTINATION.has(key) || key === 'then') return target[key];
      const chance = Object.hasOwn(offered, key) ? 0 : this.random();
      if (chance < 0.2 && answers++ < 8) return this.any();
      return chance < 0.4 ? this.meddle(target[key]) : target[key];
    };
    return new Proxy({ ...offered, ...fixed }, { get });
  }
}

function detached(view) {
  (view.buffer ?? view).transfer();
  return view;
}

function revoked() {
  const { proxy, revoke } = Proxy.revocable(() => {}, {});
  revoke();
  return proxy;
}

function cyclic(object) {
  object[0] = object;
  return object;
}

function fail() {
  throw new Error('from an argument');
}

const withGetter = (object, key, get) => Object.defineProperty(object, key, { get, enumerable: true });

const OBJECTS = {
  object: () => ({}),
  bare: () => Object.create(null),
  frozen: () => Object.freeze({ a: 1 }),
  cyclic: () => cyclic({}),
  cyclicArray: () => cyclic([]),
  revoked,
  error: () => new Error('an argument'),
  invalidDate: () => new Date(NaN),
  regExp: () => /a/gy,
  map: (scene) => new Map([['a', scene.any()]]),
  promise: () => Promise.resolve(1),
  longString: () => 'long'.repeat(2000),
  array: (scene) => scene.list(scene.any(), scene.any()),
  hugeLength: () => ({ length: 2 ** 32 }),
  pairs: (scene) => scene.list(scene.list('a', scene.any())),
  buffers: (scene) => scene.list(Buffer.from(scene.memory()), new Uint8Array(scene.memory())),
  buffer: (scene) => Buffer.from(scene.memory(), 8, 16),
  shrinkable: (scene) => new Uint8Array(scene.memory({ maxByteLength: 64 })),
  floats: (scene) => new Float64Array(scene.memory({ maxByteLength: 64 }), 8, 2),
  dataView: (scene) => new DataView(scene.memory(), 4),
  arrayBuffer: (scene) => scene.memory(),
  shared: () => new Int32Array(new SharedArrayBuffer(16)),
  detachedBuffer: () => detached(Buffer.from(new ArrayBuffer(8))),
  detachedDataView: () => detached(new DataView(new ArrayBuffer(8))),
  detachedArrayBuffer: () => detached(new ArrayBuffer(8)),
  fakeBuffer: () => Object.create(Buffer.prototype),
  lyingBuffer: () =>
    withGetter(
      withGetter(Buffer.from('file'), 'length', () => 4096),
      'byteLength',
      () => 4096,
    ),
  signal: () => AbortSignal.abort(),
  throwing: () => fail.bind(),
  unconvertible: () => ({ toString: fail.bind(), valueOf: fail.bind() }),
  callback: (scene) =>
    function callback() {
      return scene.meddle(1);
    },
  meddlingNumber: (scene) => ({ valueOf: () => scene.meddle(scene.pick([0, 1, 16])) }),
  meddlingString: (scene) => ({ toString: () => scene.meddle(scene.pick(['utf8', 'file'])) }),
  meddlingArray: (scene) =>
    withGetter(scene.list(Buffer.from(scene.memory()), 0, 'a'), 1, () => scene.meddle(scene.any())),
  meddlingObject: (scene) => withGetter({ a: scene.memory() }, 'b', () => scene.meddle('b')),
  meddlingIterable: (scene) => ({
    *[Symbol.iterator]() {
      yield* [scene.any(), scene.meddle(['a', 'b'])];
    },
  }),
  options: (scene) => scene.options(),
};

function constant(value) {
  const name = typeof value === 'string' ? JSON.stringify(value) : String(value);
  return { name: typeof value === 'bigint' ? `${name}n` : name, make: () => value };
}

/** Every kind of argument, as `{ name, make(scene) }`. Those that act during the call are listed several times. */
const MAKERS = [
  ...[...CONSTANTS, ...NUMBERS, ...STRINGS].map(constant),
  ...Object.entries(OBJECTS).flatMap(([name, make]) =>
    Array(/meddling|options/.test(name) ? 4 : 1).fill({ name, make }),
  ),
];

module.exports = { DESTINATION, MAKERS, OPTION_NAMES, Scene, constant, pick, seededRandom };
