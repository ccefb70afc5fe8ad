// `Worker`, as the parent sees it.

const EventEmitter = require('events');
const binding = internalBinding('worker');
const { error, missingArgs } = internalBinding('errors');
const { checkNumber, checkObject } = internalBinding('validate');
const { serve, serveThreadMessages } = require('internal/worker/link');

/** A worker is reachable from its start. The main thread need not be until there is a worker. */
let isReachable = binding.threadId !== 0;

const notRunning = () => error('ERR_WORKER_NOT_RUNNING', 'Worker instance not running');

class Worker extends EventEmitter {
  #id;
  #name;
  #port;
  #control;
  #inputPort;
  #input = null;
  /** By descriptor. Streams are made only for a program that asks for them. @type {any[]} */
  #outputs = [];
  /** By descriptor: whether that output stays off the parent's own. */
  #captured;
  /** Questions that the worker has yet to answer, oldest first. @type {PromiseWithResolvers<any>[]} */
  #questions = [];

  /**
   * @param {string | URL} filename
   * @param {Record<string, any>} [options]
   */
  constructor(filename, options = {}) {
    super();
    const request = require('internal/worker/options').toRequest(filename, options);
    if (!isReachable) serveThreadMessages(binding.join(binding.threadGroup));
    isReachable = true;
    [this.#id, this.#port, this.#control, this.#inputPort] = binding.spawn(request, this, this.#end);
    this.#name = request.data.name;
    this.#captured = [false, options.stdout, options.stderr];
    if (options.stdin) this.#input = this.#openInput();
    this.#listen();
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
      output: (/** @type {number} */ fd, /** @type {any} */ chunk) => this.#print(fd, chunk),
      answer: (/** @type {unknown} */ value) => this.#questions.shift().resolve(value),
      failed: (/** @type {object} */ description) => {
        binding.flush(this.#port);
        this.emit('error', require('internal/worker/errors').rebuild(description));
      },
    });
  }

  /**
   * @param {number} fd
   * @param {string | Uint8Array | null} chunk
   */
  #print(fd, chunk) {
    if (this.#captured[fd] || this.#outputs[fd]) this.#output(fd).push(chunk);
    if (this.#captured[fd] || chunk === null) return;
    if (typeof chunk === 'string') binding.print(fd, chunk);
    else process[fd === 1 ? 'stdout' : 'stderr'].write(chunk);
  }

  /** @param {number} fd */
  #output(fd) {
    if (!this.#outputs[fd]) {
      this.#outputs[fd] = new (require('internal/stream/readable'))({ read() {} });
      if (!this.#captured[fd]) this.#outputs[fd].resume();
      if (this.#id === -1) this.#outputs[fd].push(null);
    }
    return this.#outputs[fd];
  }

  #openInput() {
    let whenTaken;
    serve(this.#inputPort, { taken: () => whenTaken() });
    return new (require('internal/stream/writable'))({
      write: (/** @type {Buffer} */ chunk, /** @type {string} */ _, /** @type {Function} */ callback) => {
        const bytes = new Uint8Array(chunk);
        whenTaken = callback;
        binding.post(this.#inputPort, ['input', bytes], [bytes.buffer]);
      },
      final: (/** @type {Function} */ callback) => {
        binding.post(this.#inputPort, ['input', null]);
        callback();
      },
    });
  }

  /**
   * @param {number} code
   * @param {string} [failure] why the thread could not run
   */
  #end(code, failure) {
    this.#id = -1;
    this.#name = null;
    for (const port of [this.#port, this.#control, this.#inputPort]) binding.close(port);
    for (const output of this.#outputs) if (output && !output._readableState.ended) output.push(null);
    for (const question of this.#questions.splice(0)) question.reject(notRunning());
    if (failure) this.emit('error', error('ERR_WORKER_INIT_FAILED', `Worker initialization failure: ${failure}`));
    this.emit('exit', code);
    this.removeAllListeners();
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
    return this.#output(1);
  }

  get stderr() {
    return this.#output(2);
  }

  /**
   * @param {unknown} value
   * @param {unknown} [transfer]
   */
  postMessage(value, transfer) {
    if (this.#id === -1) return;
    if (arguments.length === 0) throw missingArgs('value');
    binding.post(
      this.#port,
      value,
      transfer === undefined ? undefined : require('internal/worker/clone').toTransferList(transfer),
    );
  }

  /** @returns {Promise<number | undefined>} */
  terminate() {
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

  /**
   * @param {{ user: number, system: number }} [prev]
   * @returns {Promise<{ user: number, system: number }>}
   */
  cpuUsage(prev) {
    const { user, system } = prev ? checkObject(prev, 'prev') : { user: 0, system: 0 };
    checkNumber(user, 'prev.user', 0);
    checkNumber(system, 'prev.system', 0);
    if (this.#id === -1) return Promise.reject(notRunning());
    const question = Promise.withResolvers();
    this.#questions.push(question);
    binding.post(this.#control, ['cpuUsage']);
    return question.promise.then((usage) => ({ user: usage.user - user, system: usage.system - system }));
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }
}

module.exports = { Worker };
