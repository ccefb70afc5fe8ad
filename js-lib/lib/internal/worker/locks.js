// `navigator.locks`: named locks that all threads share.
const binding = internalBinding('worker');
const { invalidArgValue } = internalBinding('errors');
const { checkAbortSignal, checkFunction } = internalBinding('validate');
const { AsyncResource } = require('async_hooks');
const { exposeWebClass } = require('internal/shared/web-class');
const { INTERNAL, checkPermit, optionalBag } = require('internal/web/interface');

const table = binding.locks;

/** This thread's requests that are not over, by id. @type {Map<number, { isHeld: boolean, granted(): void, stolen(): void }>} */
const own = new Map();

/** Acts on what the table now says of this thread's requests. */
function catchUp() {
  const listed = new Map(table.list().map((entry) => [entry.id, entry]));
  for (const [id, request] of Array.from(own)) {
    if (own.has(id) && !listed.has(id)) request.stolen();
    else if (own.has(id) && !request.isHeld && listed.get(id)?.isHeld) request.granted();
  }
  // Only another thread can free a lock while this one has nothing else to do.
  const awaited = new Set(Array.from(own, ([id, request]) => !request.isHeld && listed.get(id)?.name));
  binding.setRef(port, Array.from(listed.values()).some((entry) => entry.thread !== binding.threadId && awaited.has(entry.name)));
}

class Lock {
  #name;
  #mode;

  /** @param {symbol} permit @param {string} name @param {string} mode */
  constructor(permit, name, mode) {
    checkPermit(permit);
    this.#name = name;
    this.#mode = mode;
  }

  get name() {
    return this.#name;
  }

  get mode() {
    return this.#mode;
  }
}

/** @param {string} name @param {unknown} options */
function readOptions(name, options) {
  const { mode: given = 'exclusive', ifAvailable, steal, signal } = optionalBag(options, 'options') ?? {};
  const mode = `${given}`;
  if (mode !== 'exclusive' && mode !== 'shared') throw invalidArgValue('options.mode', mode, 'is not a valid enum value of type LockMode');
  const refusal =
    (name.startsWith('-') && 'Lock name may not start with hyphen') ||
    (steal && ifAvailable && 'ifAvailable and steal are mutually exclusive') ||
    (steal && mode === 'shared' && 'mode: "shared" and steal are mutually exclusive') ||
    (signal && (steal || ifAvailable) && 'signal cannot be used with steal or ifAvailable');
  if (refusal) throw new DOMException(refusal, 'NotSupportedError');
  const checked = /** @type {AbortSignal | undefined} */ (checkAbortSignal(signal, 'options.signal'));
  return { mode, ifAvailable: Boolean(ifAvailable), steal: Boolean(steal), signal: checked };
}

class LockManager {
  /** @param {symbol} permit */
  constructor(permit) {
    checkPermit(permit);
  }

  /** @param {unknown} given @param {unknown} options @param {unknown} [callback] @returns {Promise<unknown>} */
  async request(given, options, callback = undefined) {
    const name = `${given}`;
    const work = AsyncResource.bind(checkFunction(callback ?? options, 'callback'));
    const { mode, ifAvailable, steal, signal } = readOptions(name, callback === undefined ? undefined : options);
    if (signal?.aborted) throw signal.reason;
    const id = table.request(name, mode === 'shared', ifAvailable, steal);
    if (ifAvailable && !table.list().some((entry) => entry.id === id)) return work(null);

    const { promise, resolve, reject } = Promise.withResolvers();
    const end = () => {
      own.delete(id);
      signal?.removeEventListener('abort', abort);
      table.release(id);
      catchUp();
    };
    const abort = () => request.isHeld || (reject(signal?.reason), end());
    const request = {
      isHeld: false,
      granted() {
        request.isHeld = true;
        Promise.try(() => work(new Lock(INTERNAL, name, mode))).finally(end).then(resolve, reject);
      },
      stolen() {
        own.delete(id);
        reject(new DOMException('The operation was aborted', 'AbortError'));
      },
    };
    own.set(id, request);
    signal?.addEventListener('abort', abort);
    // A signal can still abort a request that could be granted at once.
    if (signal) queueMicrotask(catchUp);
    else catchUp();
    return promise;
  }

  /** As on Node, a thread sees only its own requests. */
  async query() {
    const all = table.list().filter(({ thread }) => thread === binding.threadId);
    const those = (/** @type {boolean} */ areHeld) =>
      all
        .filter(({ isHeld }) => isHeld === areHeld)
        .map(({ name, isShared, thread }) => ({ name, mode: isShared ? 'shared' : 'exclusive', clientId: `node-${process.pid}-${thread}` }));
    return { held: those(true), pending: those(false) };
  }
}

[Lock, LockManager].forEach((type) => exposeWebClass(type));

const locks = new LockManager(INTERNAL);
const port = binding.join(table.group);
binding.listen(port, locks, catchUp);
binding.setRef(port, false);
binding.setStarted(port, true);
table.releaseAtExit();

module.exports = { locks };
