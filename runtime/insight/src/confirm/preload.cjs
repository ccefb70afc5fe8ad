// Each entry of DELAYS names a call by its line, and by which of that line's calls it is (`nth`; all if left out).
//   hold: 'start'     the call reaches the system late     hold: 'end'      its result arrives late
//   stall: 'before'   the thread stands still before it    stall: 'after'   and likewise after it
// That lasts `ms`, or only `until` another call has finished. A busy machine could do any of this to the program.
// Of traffic, the first `skip` events are not held. If a line moves, it is found again by its `source`.
const DELAYS = [];

const { createHook, executionAsyncResource } = require('node:async_hooks');
const { readFileSync, writeSync } = require('node:fs');
const { setImmediate, setTimeout, clearTimeout } = require('node:timers');
const { fileURLToPath } = require('node:url');

const named = DELAYS.flatMap((delay) => (delay.until ? [delay, delay.until] : [delay]));
const isNamed = (...calls) => named.some(({ call }) => calls.includes(call));
const stall = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.max(ms, 0));

/** The innermost frame, and the innermost one outside node_modules. Failing that, those that led to this callback. */
const PLACES = Symbol('places');
function placesNow() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 40;
  const { stack } = new Error();
  Error.stackTraceLimit = limit;
  const frames = [...`${stack}`.matchAll(/(?:at (?:async )?|\()((?:file:\/\/)?\/.*):(\d+):\d+\)?$/gm)]
    .map(([, name, line]) => ({ file: name.startsWith('file:') ? fileURLToPath(name) : name, line: Number(line) }))
    .filter(({ file }) => file !== __filename);
  const [inner, own] = executionAsyncResource()[PLACES] ?? [];
  return [frames[0] ?? inner, frames.find(({ file }) => !file.includes('/node_modules/')) ?? own];
}
const followsPromises = named.some(({ via }) => via);
createHook({
  init(_id, type, _trigger, resource) {
    resource[PLACES] = type !== 'PROMISE' || followsPromises ? placesNow() : executionAsyncResource()[PLACES];
  },
}).enable();

function isAt(entry, place) {
  const [, name, line] = /^(?:\.\.\/)*(.*):(\d+)$/.exec(entry.at);
  if (!place?.file.endsWith(`/${name}`)) return false;
  entry.line ??= findLine(entry, place.file, Number(line));
  return place.line === entry.line;
}

function findLine({ at, source }, file, line) {
  if (source === undefined) return line;
  const lines = readFileSync(file, 'utf8').split('\n');
  const found = lines.flatMap((text, index) => (text.trim() === source ? [index + 1] : []));
  if (found.length === 0) writeSync(2, `${__filename}: the line that was ${at} has changed, so check DELAYS\n`);
  return found.sort((one, other) => Math.abs(one - line) - Math.abs(other - line))[0] ?? line;
}

/** Counts a call. Gives the entry that delays it, if any, and a function to call when it has finished. */
function begin(call, places = isNamed(call) && placesNow()) {
  const entries = named.filter((entry) => entry.call === call && (!entry.at || places.some((at) => isAt(entry, at))));
  const matches = entries.filter((entry) => (entry.count = (entry.count ?? 0) + 1) === (entry.nth ?? entry.count));
  const finish = () => {
    for (const entry of matches) {
      entry.isDone = true;
      entry.waiting?.splice(0).forEach((resume) => setImmediate(resume));
    }
  };
  return { delay: matches.find((entry) => DELAYS.includes(entry)), matches, finish };
}

/** Calls `go` when the delay is over. */
function after({ until, ms }, go) {
  if (until?.isDone) return void setImmediate(go);
  let isOver = false;
  const resume = () => {
    clearTimeout(timer);
    if (isOver) return;
    isOver = true;
    go();
  };
  const timer = setTimeout(resume, ms);
  if (until) (until.waiting ??= []).push(resume);
}

/** Has `handle(original, args, self)` stand in for a method. */
function wrap(object, name, handle) {
  if (typeof object?.[name] !== 'function') return;
  object[name] = new Proxy(object[name], { apply: (fn, self, args) => handle(fn.bind(self), args, self) });
}

// #part calls
/** A function that calls back, returns a promise, or blocks. */
function delayCalls(object, name, call) {
  wrap(object, name, (original, args) => {
    const { delay, matches, finish } = begin(call);
    if (matches.length === 0) return original(...args);
    const step = (side, go) => (delay?.hold === side ? after(delay, go) : go());
    const start = () => {
      if (delay?.stall === 'before') stall(delay.ms);
      const result = original(...args);
      if (delay?.stall === 'after') stall(delay.ms);
      return result;
    };
    const callback = args.at(-1);
    if (typeof callback === 'function') {
      args[args.length - 1] = (...results) => step('end', () => (finish(), callback(...results)));
      return step('start', start);
    }
    if (call.endsWith('Sync')) return (finish(), start());
    if (!/\.(promises|subtle)\./.test(call) && object !== require('node:dns').promises) return start();
    const result = delay?.hold === 'start' ? new Promise((go) => after(delay, go)).then(start) : start();
    // The program gets the last promise of the chain, so that a rejection which it does not handle stays unhandled.
    return (delay?.hold === 'end' ? result.finally(() => new Promise((go) => after(delay, go))) : result).finally(finish);
  });
}
for (const call of new Set(named.map((entry) => entry.call).filter((call) => /^(fs|dns|crypto|zlib)\./.test(call)))) {
  const [id, ...keys] = call.split('.');
  const name = keys.pop();
  const home = keys.reduce((object, key) => object[key], require(`node:${id}`));
  for (const object of id === 'dns' ? [home, home.promises] : [home]) delayCalls(object, name, call);
  // The methods of a FileHandle go by the same names.
  if (call.startsWith('fs.promises.')) {
    wrap(home, 'open', (open, args) => open(...args).then((handle) => (delayCalls(handle, name, call), handle)));
  }
}
// #end

// #part timers
/** A timer cannot be held, since timers fire in order. It can be armed late, and the loop can stall until it is due. */
function delayTimers(object, call) {
  wrap(object, call, (original, args) => {
    const { delay, matches, finish } = begin(call);
    if (matches.length === 0) return original(...args);
    const takesCallback = typeof args[0] === 'function';
    const length = call === 'setImmediate' ? 0 : Number(args[takesCallback ? 1 : 0]) || 1;
    const rival = delay?.until?.due;
    if (delay?.stall === 'before') stall(rival ? Math.min(rival + 2 - length - performance.now(), delay.ms) : delay.ms);
    for (const entry of matches) entry.due = performance.now() + length;
    // Both are then due when the loop next looks, so that nothing comes between them.
    const catchUp = () => stall(delay.due + 2 - performance.now());
    if (rival > performance.now()) setTimeout(catchUp, Math.max(rival - performance.now() - 20, 1)).unref();
    if (takesCallback) wrap(args, 0, (callback, given) => (finish(), callback(...given)));
    const timer = original(...args);
    if (!takesCallback) timer.then?.(finish, () => {});
    if (delay?.stall === 'after') stall(length + 2);
    return timer;
  });
}
for (const call of ['setTimeout', 'setInterval', 'setImmediate'].filter((name) => isNamed(name))) {
  for (const object of [globalThis, require('node:timers'), require('node:timers/promises')]) delayTimers(object, call);
}
// #end

// #part traffic
/** Holds what arrives through `method`, in order: the data of a stream, or those of `events`. */
function delayTraffic({ delay, matches, finish }, object, method, events) {
  if (matches.length === 0 || !object) return;
  if (delay?.stall) stall(delay.ms);
  const held = [];
  let toSkip = delay?.skip ?? 0;
  const release = () => {
    for (; held.length > 0; held.shift()) held[0]();
    finish();
  };
  wrap(object, method, (original, args) => {
    if (events && !events.includes(args[0])) return original(...args);
    if (!delay?.hold) return (finish(), original(...args));
    if (toSkip-- > 0) return original(...args);
    if (held.push(() => original(...args)) === 1) after(delay, release);
    return true;
  });
}
const net = require('node:net');
/** Through the server's handle, so that no socket exists until the connection has been accepted. */
function delayAccepts(listening, server) {
  const isTcp = typeof server.address() === 'object';
  wrap(server._handle, 'onconnection', (accept, [error, handle]) => {
    if (error || server.listening) return accept(error, handle);
    // The system resets what still waits in the queue of a server that closes.
    const socket = new net.Socket({ handle });
    return isTcp ? socket.resetAndDestroy() : socket.destroy();
  });
  delayTraffic(listening, server._handle, 'onconnection');
}
wrap(net.Socket.prototype, 'connect', (connect, args, socket) => {
  for (const call of ['net.connect', 'tls.TLSSocket']) delayTraffic(begin(call), socket, 'push');
  delayTraffic(begin('socket.connect'), socket, 'emit', ['connect']);
  return connect(...args);
});
wrap(net.Server.prototype, 'listen', (listen, args, server) => {
  const [places, listening] = [placesNow(), begin('net.listen')];
  if (listening.matches.length > 0) server.prependOnceListener('listening', () => delayAccepts(listening, server));
  server.on('connection', (socket) => {
    const accepted = begin('connection', places);
    delayTraffic(accepted, socket, 'push');
    // An HTTP server reads past the stream, unless something listens to it.
    if (accepted.matches.length > 0 && socket.parser) socket.on('data', () => {});
  });
  return listen(...args);
});
wrap(require('node:dgram'), 'createSocket', (create, args) => {
  const socket = create(...args);
  delayTraffic(begin('dgram.createSocket'), socket, 'emit', ['message']);
  return socket;
});
wrap(require('node:child_process').ChildProcess.prototype, 'spawn', (spawn, args, child) => {
  const result = spawn(...args);
  delayTraffic(begin('child_process.spawn'), child, 'emit', ['exit', 'close']);
  for (const pipe of child.stdio ?? []) if (pipe) delayTraffic(begin('child.stdio'), pipe, 'push');
  return result;
});
const threads = require('node:worker_threads');
threads.Worker = new Proxy(threads.Worker, {
  construct(...args) {
    const worker = Reflect.construct(...args);
    for (const call of ['new Worker', "port.on('message')"]) {
      delayTraffic(begin(call), worker, 'emit', ['online', 'message', 'error', 'exit']);
    }
    return worker;
  },
});
// #end

require('node:module').syncBuiltinESMExports();
