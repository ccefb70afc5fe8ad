// The thread that runs the hooks of `module.register`. It answers one request at a time, while the program waits.

const { writeSync } = internalBinding('fs').publicModule;
const { loadByDefault, resolveByDefault, runChain } = require('internal/module/chain');

const { port, answered } = /** @type {{ port: MessagePort, answered: Int32Array }} */ (require('worker_threads').workerData);
/** The exit code when the loop runs dry under a hook that never settles. */
const UNSETTLED = 13;

/** @type {Registration[]} */
const registrations = [];

/** CommonJS has no source here, so that `require` reads it as usual. @type {HookStep} */
function load(url, context) {
  const loaded = /** @type {HookResult} */ (loadByDefault(url, context));
  return loaded.format === 'commonjs' ? { ...loaded, source: null } : loaded;
}

/** @type {HooksThread} */
const methods = {
  resolve: (specifier, context) => runChain('resolve', registrations, resolveByDefault, specifier, context, true),
  load: (url, context) => runChain('load', registrations, load, url, context, true),
  async register(specifier, parentURL, data) {
    const conditions = internalBinding('module').usualConditions('import');
    const { url = '' } = await methods.resolve(specifier, { conditions, importAttributes: {}, parentURL });
    const { initialize, resolve, load } = /** @type {Hooks} */ (await import(url));
    registrations.push({ hooks: { resolve, load }, url });
    await initialize?.(data);
    return {};
  },
};

/** @param {HooksAnswer} message */
function answer(message) {
  port.postMessage(message);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}

/** A clone of an error leaves its own properties behind. @param {unknown} error */
function fail(error) {
  const fields = error instanceof Error ? Object.entries(error).filter(([, value]) => typeof value !== 'function') : [];
  try {
    answer({ error, fields: Object.fromEntries(fields) });
  } catch {
    answer({ error: require('util').inspect(error), fields: {} });
  }
}

/** @param {{ method: keyof HooksThread, args: unknown[] }} request */
async function serve({ method, args }) {
  // Only the hook's own work may keep the thread alive, so that one which can never settle ends it.
  port.unref();
  try {
    const { url, format, importAttributes, source } = await Reflect.apply(methods[method], undefined, args);
    answer({ result: { url, format, importAttributes, source } });
  } catch (error) {
    fail(error);
  }
  port.ref();
}

// The program's thread is waiting, and could not pass output on.
for (const fd of [1, 2]) internalBinding('stdio').route(fd, (text) => void writeSync(fd, text));
port.on('message', serve);
process.on('uncaughtException', fail);
process.on('beforeExit', () => process.exit(UNSETTLED));
process.on('exit', (/** @type {number} */ exitCode) => answer({ exitCode }));
