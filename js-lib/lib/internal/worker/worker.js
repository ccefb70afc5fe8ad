// `Worker`, as the parent sees it.

const EventEmitter = require('events');
const binding = internalBinding('worker');
const { nodeError, notBuilt } = internalBinding('errors');
const { checkNumber, checkObject } = internalBinding('validate');
const { postTo, serve, serveThreadMessages } = require('internal/worker/link');
const { Outlet, openInput } = require('internal/worker/outlets');

/** A worker is reachable from its start. The main thread need not be until there is a worker. */
let isReachable = binding.threadId !== 0;

/** @typedef {{ user: number, system: number }} CpuUsage */

const notRunning = () => nodeError('ERR_WORKER_NOT_RUNNING');

class Worker extends EventEmitter {
  #id = -1;
  /** @type {string | null} */
  #name;
  #port = 0;
  #control = 0;
  #inputPort = 0;
  #input;
  #outlets;
  /** Questions that the worker has yet to answer, oldest first. @type {PromiseWithResolvers<unknown>[]} */
  #questions = [];

  /** @param {string | URL} filename @param {WorkerOptions} [options] */
  constructor(filename, options = {}) {
    super();
    const request = require('internal/worker/options').toRequest(filename, options);
    if (!isReachable) serveThreadMessages(binding.join(binding.threadGroup));
    isReachable = true;
    [this.#id, this.#port, this.#control, this.#inputPort] = binding.spawn(request, this, this.#end);
    this.#name = request.data.name;
    this.#outlets = {
      1: new Outlet(1, this.#control, Boolean(options.stdout)),
      2: new Outlet(2, this.#control, Boolean(options.stderr)),
    };
    this.#input = options.stdin ? openInput(this.#inputPort) : null;
    this.performance = { eventLoopUtilization: this.#utilization.bind(this) };
    this.#listen();
    if (internalBinding('events').diagnosticsActive()) {
      require('diagnostics_channel').channel('worker_threads').publish({ worker: this });
    }
    process.nextTick(() => process.emit('worker', this));
  }

  #listen() {
    binding.listen(this.#port, this, (type, value) => {
      if (type !== 'close') this.emit(type, value);
    });
    // Messages wait for the first listener, and hold the loop while there is one.
    const follow = (/** @type {boolean} */ isHeard) => (/** @type {unknown} */ event) => {
      if (event !== 'message' || this.listenerCount(event) > 0) return;
      binding.setRef(this.#port, isHeard);
      binding.setStarted(this.#port, isHeard);
    };
    this.on('newListener', follow(true)).on('removeListener', follow(false));
    serve(this.#control, {
      online: () => this.emit('online'),
      output: (/** @type {string | Uint8Array | null} */ chunk, /** @type {1 | 2} */ fd, isAwaited = false) =>
        chunk === null ? this.#outlets[fd].end() : this.#outlets[fd].receive(chunk, isAwaited),
      answer: (/** @type {unknown} */ value) => this.#questions.shift()?.resolve(value),
      failed: (/** @type {object} */ description) => {
        binding.flush(this.#port);
        this.emit('error', require('internal/worker/errors').rebuild(description));
      },
    });
  }

  /** @param {number} code @param {string} [failure] why the thread could not run */
  #end(code, failure) {
    this.#id = -1;
    this.#name = null;
    for (const port of [this.#port, this.#control, this.#inputPort]) binding.close(port);
    for (const outlet of Object.values(this.#outlets)) outlet.end();
    for (const question of this.#questions.splice(0)) question.reject(notRunning());
    if (failure) this.emit('error', nodeError('ERR_WORKER_INIT_FAILED', failure));
    this.emit('exit', code);
    this.removeAllListeners();
  }

  /** @param {Utilization} [first] @param {Utilization} [second] */
  #utilization(first, second) {
    return require('internal/perf/utilization')(binding.loopTimes(this.#id), first, second);
  }

  get threadId() {
    return this.#id;
  }

  get threadName() {
    return this.#name;
  }

  get resourceLimits() {
    return {};
  }

  get stdin() {
    return this.#input;
  }

  get stdout() {
    return this.#outlets[1].stream;
  }

  get stderr() {
    return this.#outlets[2].stream;
  }

  /** @param {[value?: unknown, transfer?: unknown]} args */
  postMessage(...args) {
    if (this.#id !== -1) postTo(this.#port, args);
  }

  /** @param {Function} [callback] @returns {Promise<number | undefined>} */
  terminate(callback) {
    if (typeof callback === 'function') {
      const advice = 'Passing a callback to worker.terminate() is deprecated. It returns a Promise instead.';
      process.emitWarning(advice, 'DeprecationWarning', 'DEP0132');
      this.once('exit', (code) => callback(null, code));
    }
    if (this.#id === -1) return Promise.resolve(undefined);
    this.ref();
    binding.terminate(this.#id);
    return new Promise((resolve) => this.once('exit', resolve));
  }

  ref() {
    if (this.#id !== -1) binding.setWorkerRef(this.#id, true);
  }

  unref() {
    if (this.#id !== -1) binding.setWorkerRef(this.#id, false);
    binding.setRef(this.#port, false);
  }

  /** @param {CpuUsage} [prev] @returns {Promise<CpuUsage>} */
  cpuUsage(prev) {
    const { user, system } = prev ? checkObject(prev, 'prev') : { user: 0, system: 0 };
    checkNumber(user, 'prev.user', 0);
    checkNumber(system, 'prev.system', 0);
    const answer = /** @type {Promise<CpuUsage>} */ (this.#ask('cpuUsage'));
    return answer.then((usage) => ({ user: usage.user - user, system: usage.system - system }));
  }

  getHeapStatistics() {
    return this.#ask('heapStatistics');
  }

  /** @param {string} verb */
  #ask(verb) {
    if (this.#id === -1) return Promise.reject(notRunning());
    const question = Promise.withResolvers();
    this.#questions.push(question);
    binding.post(this.#control, [verb]);
    return question.promise;
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }
}

for (const name of ['getHeapSnapshot', 'startCpuProfile', 'startHeapProfile']) {
  /** @this {Worker} */
  const value = function () {
    return Promise.reject(this.threadId === -1 ? notRunning() : notBuilt(`worker.${name}()`));
  };
  Object.defineProperty(Worker.prototype, name, { value, writable: true, configurable: true });
}

module.exports = { Worker };
