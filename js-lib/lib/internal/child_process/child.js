// ChildProcess and spawn().
const EventEmitter = require('events');
const inherit = require('internal/shared/inherit');
const { publish } = require('internal/net/probes');
const { checkLimits, toCommand } = require('internal/child_process/options');
const { spawnError, toSlots } = require('internal/child_process/slots');
const { abortError } = internalBinding('errors');
const { checkAbortSignal, checkArray, checkObject, checkOneOf, checkString } = internalBinding('validate');
const binding = internalBinding('child_process');
const examination = internalBinding('examination');

// Failures that a correct program can meet are events; the others are thrown.
const RUN_TIME_FAILURES = ['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT'];

/** Sockets that were handed to another child, which now does the reading. */
const handedOver = new WeakSet();

/** @this {Child.Process} */
function ChildProcess() {
  EventEmitter.call(this);
  this._openParts = 1;
  this._handle = null;
  this.connected = false;
  this.signalCode = null;
  this.exitCode = null;
  this.killed = false;
  this.spawnfile = null;
  publish('child_process', { process: this });
}

/** @param {Child.Process} child */
function partClosed(child) {
  if (--child._openParts === 0) child.emit('close', child.exitCode, child.signalCode);
}

/**
 * @param {Child.Process} child @param {number} code @param {number} signal
 * @param {NodeError} [failure] If it never started.
 */
function onExit(child, code, signal, failure) {
  if (signal) child.signalCode = require('internal/signals').signalName(signal) ?? null;
  else child.exitCode = code;
  child.stdin?.destroy();
  child._handle = null;
  if (failure) child.emit('error', spawnError(failure, `${child.spawnfile}`, child.spawnargs));
  else child.emit('exit', child.exitCode, child.signalCode);
  process.nextTick(discardUnreadOutput, child);
  partClosed(child);
}

/** Output that nobody reads would hold back the close event for ever. @param {Child.Process} child */
function discardUnreadOutput(child) {
  for (const socket of child.stdio ?? []) {
    if (socket?.readable && !handedOver.has(socket)) socket.resume();
  }
}

/** @param {Partial<Net.Socket>} socket */
function handOver(socket) {
  if (!socket._readableState) return;
  handedOver.add(socket);
  socket._handle?.readStop();
  socket.pause?.();
  socket._readableState.reading = false;
}

/**
 * @param {Child.Process} child @param {Child.Slot[]} slots
 * @param {(Net.Stream | null)[]} pipes Our end of each slot that is a pipe. @param {string} serialization
 */
function connectStdio(child, slots, pipes, serialization) {
  const onClosed = () => partClosed(child);
  const stdio = slots.map(({ ipc, socket: shared }, fd) => {
    if (shared) handOver(shared);
    const handle = pipes[fd];
    if (!handle) return null;
    if (ipc || fd > 0) child._openParts++;
    if (ipc) {
      require('internal/child_process/channel').openChannel(child, handle, serialization, onClosed);
      return null;
    }
    const socket = new (require('internal/net/socket').Socket)({ handle, readable: fd > 0 });
    if (examination.isObserving) examination.watch({ child, fd }, require('internal/shared/probes').pipe);
    return fd > 0 ? socket.on('close', onClosed) : socket;
  });
  Object.assign(child, { stdin: stdio[0], stdout: stdio[1], stderr: stdio[2], stdio });
}

/** @param {Child.Command} options @param {number} channelFd @param {string} serialization */
function toEnvironment({ envPairs }, channelFd, serialization) {
  if (envPairs !== undefined) checkArray(envPairs, 'options.envPairs');
  if (channelFd < 0) return envPairs;
  return [...(envPairs ?? []), `NODE_CHANNEL_FD=${channelFd}`, `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`];
}

const Child = inherit(ChildProcess, EventEmitter, {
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
    publish('tracing:child_process.spawn:start', { process: this, options });
    const { handle, error, pipes } = binding.spawn(command, sources, this, (code, signal) =>
      onExit(this, code, signal),
    );
    const status = error?.errno ?? 0;
    if (error) publish('tracing:child_process.spawn:error', { process: this, error });
    else publish('tracing:child_process.spawn:end', { process: this });
    if (!error) {
      this._handle = handle ?? null;
      process.nextTick(() => this.emit('spawn'));
    } else if (RUN_TIME_FAILURES.includes(error.code)) {
      process.nextTick(onExit, this, status, 0, error);
      if (pipes.length === 0) return status;
    } else {
      for (const pipe of pipes) pipe?.close();
      throw error;
    }
    this.pid = handle?.pid;
    connectStdio(this, slots, pipes, serialization);
    return status;
  },

  kill(signal) {
    const number =
      signal === 0 ? 0 : require('internal/signals').toSignalNumber(signal === undefined ? 'SIGTERM' : signal);
    try {
      if (!this._handle?.kill(number)) return false;
    } catch (error) {
      this.emit('error', error);
      return false;
    }
    this.killed = true;
    return true;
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

/** @param {Child.Process} child @param {AbortSignal} signal @param {number | undefined} killSignal */
function killOnAbort(child, signal, killSignal) {
  const abort = () => {
    if (child.kill(killSignal)) child.emit('error', abortError(signal.reason));
  };
  if (signal.aborted) return process.nextTick(abort);
  const subscription = require('internal/events/abort-listener')(signal, abort);
  child.once('exit', () => subscription[Symbol.dispose]());
}

/** @param {unknown} file @param {unknown} [args] @param {Child.Options} [options] */
function spawn(file, args, options) {
  const command = toCommand(file, args, options);
  const killSignal = checkLimits({ timeout: command.timeout, killSignal: command.killSignal });
  if (command.signal !== undefined) checkAbortSignal(command.signal, 'options.signal');
  const child = new Child();
  child.spawn(command);
  if (command.timeout && child._handle) {
    const timer = internalBinding('timers').setTimeout(() => child.kill(killSignal), command.timeout);
    child.once('exit', () => timer.close());
  }
  if (command.signal) killOnAbort(child, command.signal, killSignal);
  return child;
}

module.exports = { ChildProcess: Child, spawn };
