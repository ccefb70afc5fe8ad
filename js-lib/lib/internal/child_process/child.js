// ChildProcess and spawn().
const EventEmitter = require('events');
const inherit = require('internal/shared/inherit');
const { publish } = require('internal/net/probes');
const { checkLimits, toCommand } = require('internal/child_process/options');
const { spawnError, toSlots } = require('internal/child_process/slots');
const { abortError, errnoError, errnoName } = internalBinding('errors');
const { checkAbortSignal, checkArray, checkObject, checkOneOf, checkString } = internalBinding('validate');
const binding = internalBinding('child_process');

// Failures that a correct program can meet are events; the others are thrown.
const RUN_TIME_FAILURES = ['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT'];

/** Sockets that were handed to another child, which now does the reading. */
const handedOver = new WeakSet();

/** @this {any} */
function ChildProcess() {
  EventEmitter.call(this);
  // The exit, each output pipe and the message channel each hold back the close event.
  this._openParts = 1;
  this._handle = null;
  this.connected = false;
  this.signalCode = null;
  this.exitCode = null;
  this.killed = false;
  this.spawnfile = null;
  publish('child_process', { process: this });
}

/** @param {any} child */
function partClosed(child) {
  if (--child._openParts === 0) child.emit('close', child.exitCode, child.signalCode);
}

/** @param {any} child @param {number} code negative when it never started @param {number} signal */
function onExit(child, code, signal) {
  if (signal) child.signalCode = require('internal/signals').signalName(signal) ?? null;
  else child.exitCode = code;
  child.stdin?.destroy();
  child._handle = null;
  if (code < 0) child.emit('error', spawnError(code, 'spawn', child.spawnfile, child.spawnargs));
  else child.emit('exit', child.exitCode, child.signalCode);
  process.nextTick(discardUnreadOutput, child);
  partClosed(child);
}

/**
 * Output that nobody reads would hold back the close event for ever.
 * @param {any} child
 */
function discardUnreadOutput(child) {
  for (const socket of child.stdio ?? []) {
    if (socket?.readable && !handedOver.has(socket)) socket.resume();
  }
}

/** @param {any} socket */
function handOver(socket) {
  if (!socket._readableState) return;
  handedOver.add(socket);
  socket._handle.readStop();
  socket.pause();
  socket._readableState.reading = false;
}

/**
 * @param {any} child
 * @param {{ ipc?: boolean, socket?: any }[]} slots
 * @param {any[]} pipes our end of each slot that is a pipe
 * @param {string} serialization
 */
function connectStdio(child, slots, pipes, serialization) {
  const onClosed = () => partClosed(child);
  child.stdio = slots.map(({ ipc, socket: shared }, fd) => {
    if (shared) handOver(shared);
    if (!pipes[fd]) return null;
    if (ipc || fd > 0) child._openParts++;
    if (ipc) {
      require('internal/child_process/channel').openChannel(child, pipes[fd], serialization, onClosed);
      return null;
    }
    const socket = new (require('internal/net/socket').Socket)({ handle: pipes[fd], readable: fd > 0 });
    return fd > 0 ? socket.on('close', onClosed) : socket;
  });
  [child.stdin, child.stdout, child.stderr] = child.stdio;
}

/**
 * @param {any} options
 * @param {number} channelFd
 * @param {string} serialization
 * @returns {string[] | undefined}
 */
function toEnvironment({ envPairs }, channelFd, serialization) {
  if (envPairs !== undefined) checkArray(envPairs, 'options.envPairs');
  if (channelFd < 0) return envPairs;
  return [...(envPairs ?? []), `NODE_CHANNEL_FD=${channelFd}`, `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`];
}

inherit(ChildProcess, EventEmitter, {
  /** @param {any} options @returns {number} */
  spawn(options) {
    checkObject(options, 'options');
    const slots = toSlots(options.stdio || 'pipe', false);
    checkOneOf(options.serialization, 'options.serialization', [undefined, 'json', 'advanced']);
    const { file, args = [], serialization = 'json' } = options;
    const channelFd = slots.findIndex((slot) => slot.ipc);
    const envPairs = toEnvironment(options, channelFd, serialization);
    checkString(file, 'options.file');
    checkArray(args, 'options.args');
    this.spawnfile = file;
    this.spawnargs = args;

    const command = { __proto__: null, ...options, args, envPairs };
    const sources = slots.map((slot) => slot.source);
    const { status, handle, pipes } = binding.spawn(command, sources, this, (code, signal) =>
      onExit(this, code, signal),
    );
    if (status === 0) {
      this._handle = handle;
      process.nextTick(() => this.emit('spawn'));
    } else if (RUN_TIME_FAILURES.includes(errnoName(status))) {
      process.nextTick(onExit, this, status, 0);
      if (pipes.length === 0) return status;
    } else {
      for (const pipe of pipes) pipe?.close();
      throw errnoError(status, 'spawn');
    }
    this.pid = handle?.pid;
    connectStdio(this, slots, pipes, serialization);
    return status;
  },

  /** @param {string | number} [signal] @returns {boolean} */
  kill(signal = 'SIGTERM') {
    const number = signal === 0 ? 0 : require('internal/signals').toSignalNumber(signal);
    if (!this._handle) return false;
    const status = this._handle.kill(number);
    if (status === 0) this.killed = true;
    else if (errnoName(status) !== 'ESRCH') this.emit('error', errnoError(status, 'kill'));
    return status === 0;
  },

  ref() {
    this._handle?.ref();
  },

  unref() {
    this._handle?.unref();
  },

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  },
});

/** @param {any} child @param {AbortSignal} signal @param {number | undefined} killSignal */
function killOnAbort(child, signal, killSignal) {
  const abort = () => {
    if (child.kill(killSignal)) child.emit('error', abortError(signal.reason));
  };
  if (signal.aborted) return process.nextTick(abort);
  const subscription = require('internal/events/abort-listener')(signal, abort);
  child.once('exit', () => subscription[Symbol.dispose]());
}

/**
 * @param {string} file
 * @param {any} [args]
 * @param {any} [options]
 * @returns {any}
 */
function spawn(file, args, options) {
  const command = toCommand(file, args, options);
  const killSignal = checkLimits({ timeout: command.timeout, killSignal: command.killSignal });
  if (command.signal !== undefined) checkAbortSignal(command.signal, 'options.signal');
  const child = new /** @type {any} */ (ChildProcess)();
  child.spawn(command);
  if (command.timeout > 0 && child._handle) {
    const timer = internalBinding('timers').setTimeout(() => child.kill(killSignal), command.timeout);
    child.once('exit', () => timer.close());
  }
  if (command.signal) killOnAbort(child, command.signal, killSignal);
  return child;
}

module.exports = { ChildProcess, spawn };
