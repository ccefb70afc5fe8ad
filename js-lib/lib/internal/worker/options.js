// Checks the arguments of `new Worker`, and makes of them what the native side takes.

const { invalidArgType, invalidArgValue, nodeError } = internalBinding('errors');
const { checkArray, checkString } = internalBinding('validate');

const SHARE_ENV = Symbol.for('nodejs.worker_threads.SHARE_ENV');

/** @param {unknown} filename @param {unknown} isCode @returns {{ kind: 'code' | 'file' | 'url', target: string }} */
function toTarget(filename, isCode) {
  if (isCode) {
    if (typeof filename === 'string') return { kind: 'code', target: filename };
    throw invalidArgValue('options.eval', isCode, "must be false when 'filename' is not a string");
  }
  if (typeof filename !== 'string') {
    const { fileURLToPath, isURL } = internalBinding('url');
    if (!isURL(filename)) throw invalidArgType('filename', ['string', 'URL'], filename);
    if (filename.protocol === 'data:') return { kind: 'url', target: filename.href };
    return { kind: 'file', target: fileURLToPath(filename) };
  }
  if (/^\.{0,2}\//.test(filename)) return { kind: 'file', target: internalBinding('module').absolutePath(filename) };
  const scheme = ['file://', 'data:text/javascript'].find((start) => filename.startsWith(start));
  const advice = scheme ? ` Wrap ${scheme === 'file://' ? scheme : 'data:'} URLs with \`new URL\`.` : '';
  const rule =
    "The worker script or module filename must be an absolute path or a relative path starting with './' or '../'.";
  throw nodeError('ERR_WORKER_PATH', rule, advice, filename);
}

/** @param {unknown} env */
function toVariables(env) {
  if (env === undefined || env === null || env === SHARE_ENV || env === process.env) return undefined;
  if (typeof env === 'object') return Object.entries(env).map(([name, value]) => [name, `${value}`]);
  throw invalidArgType('options.env', ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'], env);
}

/** @param {unknown[] | undefined} list @param {string} name */
function toStrings(list, name) {
  return list ? Array.from(checkArray(list, name), String) : undefined;
}

/** @param {unknown} filename @param {WorkerOptions} options */
function toRequest(filename, options) {
  const execArgv = toStrings(options.execArgv, 'options.execArgv');
  const argv = toStrings(options.argv, 'options.argv') ?? [];
  const { kind, target } = toTarget(filename, options.eval);
  const script = { code: ['[worker eval]'], file: [target], url: [] }[kind];
  if (Object.values(options.resourceLimits ?? {}).some((limit) => typeof limit === 'number')) {
    process.emitWarning('Worker resourceLimits are not implemented in minode: the worker runs without them');
  }
  return {
    kind,
    target,
    title: options.name ? `'${options.name}'` : kind === 'code' ? '[eval]' : target.replace(/^data:.*|.*\//s, '') || '[data]',
    argv: [...script, ...argv],
    execArgv,
    env: toVariables(options.env),
    sharesEnv: options.env === SHARE_ENV,
    tracksDescriptors: Boolean(options.trackUnmanagedFds ?? true),
    transfer: options.transferList ? Array.from(options.transferList) : undefined,
    data: {
      name: options.name ? checkString(options.name, 'options.name').trim() : 'WorkerThread',
      workerData: options.workerData,
      entries: require('internal/worker/environment-data').entries,
      hasInput: Boolean(options.stdin),
      libraryEntry: Reflect.get(options, Symbol.for('minode.libraryEntry')),
    },
  };
}

module.exports = { toRequest };
