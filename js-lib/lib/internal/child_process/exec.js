// exec() and execFile(): a child whose output is collected for one callback.
const { Buffer } = internalBinding('buffer');
const { spawn } = require('internal/child_process/child');
const { checkLimits, sortArguments, toShellOptions } = require('internal/child_process/options');
const { errnoName, nodeError } = internalBinding('errors');

const DEFAULTS = { encoding: 'utf8', maxBuffer: 1024 * 1024 };

/**
 * @param {any} stream null when the child could not be given pipes
 * @param {{ encoding: any, maxBuffer: number | null }} options
 * @param {() => void} onOverflow
 * @returns {() => string | Uint8Array} gives what has been collected
 */
function collect(stream, { encoding, maxBuffer }, onOverflow) {
  const asText = Buffer.isEncoding(encoding);
  /** @type {any[]} */
  const chunks = [];
  let room = maxBuffer ?? Infinity;
  if (asText) stream?.setEncoding(encoding);
  stream?.on('data', (/** @type {any} */ chunk) => {
    const size = Buffer.byteLength(chunk, stream.readableEncoding);
    chunks.push(size > room ? chunk.slice(0, Math.max(room, 0)) : chunk);
    room -= size;
    if (room < 0) onOverflow();
  });
  return () => (asText || stream?.readableEncoding ? chunks.join('') : Buffer.concat(chunks));
}

/**
 * @param {string} file
 * @param {any} [given]
 * @param {any} [givenOptions]
 * @param {any} [givenCallback]
 * @returns {any}
 */
function execFile(file, given, givenOptions, givenCallback) {
  const { args, options: chosen, callback } = sortArguments(given, givenOptions, givenCallback);
  const options = { __proto__: null, ...DEFAULTS, ...chosen };
  const killSignal = checkLimits(options);
  const { argv0, cwd, env, gid, shell, signal, uid } = options;
  const child = spawn(file, args, { argv0, cwd, env, gid, shell, signal, uid });

  /** @type {any} */
  let failure = null;
  let stopped = false;
  let finished = false;
  const timer = options.timeout > 0 ? internalBinding('timers').setTimeout(stop, options.timeout) : null;
  const [stdout, stderr] = ['stdout', 'stderr'].map((name) =>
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

/**
 * @param {string} line
 * @param {any} [options]
 * @param {any} [callback]
 * @returns {any}
 */
function exec(line, options, callback) {
  if (typeof options === 'function') return exec(line, undefined, options);
  return execFile(line, toShellOptions(line, options), callback);
}

/** @param {Function} run @param {any[]} args @returns {Promise<object> & { child: object }} */
function withPromise(run, args) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const child = run(
    ...args,
    (/** @type {Error | null} */ failure, /** @type {any} */ stdout, /** @type {any} */ stderr) => {
      if (failure) reject(Object.assign(failure, { stdout, stderr }));
      else resolve({ stdout, stderr });
    },
  );
  return Object.assign(promise, { child });
}

module.exports = { exec, execFile, withPromise };
