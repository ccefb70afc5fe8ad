// The thread that runs the hooks of `module.register`. It answers one request at a time, while the program waits.

const { nodeError } = internalBinding('errors');
const { writeSync } = internalBinding('fs').publicModule;
const binding = internalBinding('module');
const { runChain } = require('internal/module/async-chain');
const { setImportSteps } = require('internal/module/hooks');
const { loadByDefault, resolveByDefault } = require('internal/module/steps');
const { describe } = require('internal/worker/errors');

const threads = require('worker_threads');
const { port, answered } = /** @type {{ port: MessagePort, answered: Int32Array }} */ (threads.workerData);

/** @type {Registration[]} */
const registrations = [];
/** Whether the program is waiting. */
let isAsked = false;

/** CommonJS has no source here, so that `require` reads it as usual. @type {HookStep} */
function load(url, context) {
  const loaded = /** @type {HookResult} */ (loadByDefault(url, context));
  return loaded.format === 'commonjs' ? { ...loaded, source: null } : loaded;
}

/** @type {HooksThread} */
const methods = {
  resolve: (specifier, context) => runChain('resolve', registrations, resolveByDefault, specifier, context),
  load: (url, context) => runChain('load', registrations, load, url, context),
  async register(specifier, parentURL, data) {
    const hooks = /** @type {Hooks} */ (await importThroughHooks(specifier, {}, false, parentURL));
    if ('globalPreload' in hooks && !hooks.initialize) {
      process.emitWarning('`globalPreload` has been removed; use `initialize` instead.', 'UnsupportedWarning');
    }
    const { initialize } = hooks;
    registrations.push({ hooks, url: nameOf(specifier, parentURL) });
    await initialize?.(data);
    return {};
  },
};

/** What errors call a module of hooks. @param {string} specifier @param {string} parentURL */
const nameOf = (specifier, parentURL) => (/^\.*\//.test(specifier) && URL.parse(specifier, parentURL)?.href) || specifier;

/** What the hooks have said for the import that is being read, by question. @type {Map<string, () => HookResult> | undefined} */
let known;

/**
 * This thread's own imports go through its hooks too, but the loader cannot wait for them. So a step whose answer is not
 * known throws the promise of it, and the import is begun again. What has been loaded stays loaded.
 * @type {ImportDelegate}
 */
async function importThroughHooks(...request) {
  for (const answers = new Map(); ; ) {
    const outer = known;
    known = registrations.length > 0 ? answers : undefined;
    const imported = Promise.try(binding.importModule, ...request);
    known = outer;
    try {
      return await imported;
    } catch (thrown) {
      if (!(thrown instanceof Unanswered)) throw thrown;
      await thrown.answered;
    }
  }
}

class Unanswered {
  /** @param {Promise<unknown>} promise */
  constructor(promise) {
    this.answered = promise;
  }
}

/** @param {'resolve' | 'load'} step @param {HookStep} unhooked @returns {HookStep} */
const fromAnswers = (step, unhooked) => (subject, context = {}) => {
  const answers = known;
  if (!answers) return unhooked(subject, context);
  const question = JSON.stringify([step, subject, context.parentURL, context.importAttributes]);
  const answer = answers.get(question);
  if (answer) return answer();
  const keep = (/** @type {HookResult} */ result) => answers.set(question, () => result);
  const keepError = (/** @type {unknown} */ error) =>
    answers.set(question, () => {
      throw error;
    });
  // No hook may run in the middle of loading.
  throw new Unanswered(Promise.resolve().then(() => methods[step](subject, { ...context })).then(keep, keepError));
};

/** @param {HooksAnswer} message */
function answer(message) {
  port.postMessage(message);
  isAsked = false;
  port.ref();
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}

/** @param {unknown} error */
const fail = (error) => answer({ error: describe(error, []) });

/** @param {{ method: keyof HooksThread, args: unknown[] }} request */
async function serve({ method, args }) {
  isAsked = true;
  // Only the hook's own work may keep the thread alive, so that one which can never settle is noticed.
  port.unref();
  try {
    // Messages that the program has sent to the hooks come first.
    await new Promise(setImmediate);
    const result = await Reflect.apply(methods[method], undefined, args);
    // So do the warnings that the hooks have given.
    await new Promise((resolve) => process.nextTick(resolve));
    answer({ result });
  } catch (error) {
    fail(error);
  }
}

Object.assign(threads, { isInternalThread: true, parentPort: null, workerData: null });
binding.skipImportFlags();
binding.delegateImports(importThroughHooks);
setImportSteps({ resolve: fromAnswers('resolve', resolveByDefault), load: fromAnswers('load', load) });
// The program's thread is waiting, and could not pass output on.
for (const fd of [1, 2]) internalBinding('stdio').route(fd, (text) => void writeSync(fd, text));
port.on('message', serve);
process.on('uncaughtException', fail);
process.on('beforeExit', () => isAsked && fail(nodeError('ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED')));
process.on('exit', (/** @type {number} */ exitCode) => answer({ exitCode }));

module.exports = {
  /** `module.register` on this thread. A preload that calls it has done so on the program's thread too. @type {HooksThread['register']} */
  registerHere: async (...args) => (isAsked ? methods.register(...args) : {}),
};
