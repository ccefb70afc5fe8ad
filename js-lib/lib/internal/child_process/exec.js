// execFile(), behind exec() too: a child whose output is collected for one callback.
const { Buffer } = internalBinding('buffer');
const { spawn } = require('internal/child_process/child');
const { checkLimits, sortArguments } = require('internal/child_process/options');
const { errnoName, nodeError } = internalBinding('errors');

const DEFAULTS = { encoding: 'utf8', maxBuffer: 1024 * 1024 };

/**
 * Returns a function that gives what has been collected.
 * @param {Net.Socket | null | undefined} stream None when the child could not be given pipes.
 * @param {Child.Options} options @param {() => void} onOverflow
 */
function collect(stream, { encoding, maxBuffer }, onOverflow) {
  const asText = Buffer.isEncoding(encoding);
  /** @type {Child.Output[]} */
  const chunks = [];
  let room = maxBuffer ?? Infinity;
  if (asText) stream?.setEncoding(encoding);
  stream?.on('data', (/** @type {Child.Output} */ chunk) => {
    const size = Buffer.byteLength(chunk, stream.readableEncoding ?? undefined);
    chunks.push(size > room ? chunk.slice(0, Math.max(room, 0)) : chunk);
    room -= size;
    if (room < 0) onOverflow();
  });
  return () => (asText || stream?.readableEncoding ? chunks.join('') : Buffer.concat(/** @type {Buffer[]} */ (chunks)));
}

/** @param {unknown} file @param {unknown} [given] @param {unknown} [givenOptions] @param {unknown} [givenCallback] */
function execFile(file, given, givenOptions, givenCallback) {
  const { args, options: chosen, callback } = sortArguments(given, givenOptions, givenCallback);
  const options = { __proto__: null, ...DEFAULTS, ...chosen };
  const killSignal = checkLimits(options);
  const { argv0, cwd, env, gid, shell, signal, uid } = options;
  const child = spawn(file, args, { argv0, cwd, env, gid, shell, signal, uid });

  /** @type {Error | null} */
  let failure = null;
  let stopped = false;
  let finished = false;
  const timer = options.timeout ? internalBinding('timers').setTimeout(stop, options.timeout) : null;
  const [stdout, stderr] = /** @type {const} */ (['stdout', 'stderr']).map((name) =>
    collect(child[name], options, () => {
      failure ??= nodeError('ERR_CHILD_PROCESS_STDIO_MAXBUFFER', name);
      stop();
    }),
  );

  // A grandchild may hold the pipes open long after the child has gone.
  function closePipes() {
    child.stdout?.destroy();
    child.stderr?.destroy();
  }

  function stop() {
    closePipes();
    stopped = true;
    child.kill(killSignal);
  }

  /** @param {number | null} [code] @param {string | null} [exitSignal] */
  function finish(code, exitSignal) {
    if (finished) return;
    finished = true;
    timer?.close();
    if (!callback) return;
    if (!failure && code === 0 && exitSignal === null) return callback(null, stdout(), stderr());
    const cmd = [file, ...args].join(' ');
    failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr()}`), {
      code: code && code < 0 ? errnoName(code) : code,
      killed: child.killed || stopped,
      signal: exitSignal,
    });
    callback(Object.assign(failure, { cmd }), stdout(), stderr());
  }

  return child.on('close', finish).on('error', (/** @type {Error} */ cause) => {
    failure = cause;
    closePipes();
    finish();
  });
}

/** @param {Function} run @param {unknown[]} args */
function withPromise(run, args) {
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @type {Child.Callback} */
  const settle = (failure, stdout, stderr) =>
    failure ? reject(Object.assign(failure, { stdout, stderr })) : resolve({ stdout, stderr });
  return Object.assign(promise, { child: run(...args, settle) });
}

module.exports = { execFile, withPromise };
