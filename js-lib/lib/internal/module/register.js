// `module.register`. Its hooks are asynchronous, so they run on a thread of their own, for which this one waits.

const { pathToFileURL } = internalBinding('url');
const { setImportSteps } = require('internal/module/hooks');
const { MessageChannel, receiveMessageOnPort } = require('internal/worker/port');
const { Worker } = require('internal/worker/worker');

/** @type {{ port: MessagePort, answered: Int32Array } | undefined} */
let thread;

function startThread() {
  const { port1: port, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const options = { eval: true, workerData: { port: port2, answered }, transferList: [port2] };
  new Worker('', { ...options, [Symbol.for('minode.libraryEntry')]: 'internal/module/hooks-thread' }).unref();
  setImportSteps({ resolve: (...args) => ask('resolve', args), load: (...args) => ask('load', args) });
  return { port, answered };
}

/** @param {keyof HooksThread} method @param {unknown[]} args @param {object[]} [transferList] @returns {HookResult} */
function ask(method, args, transferList) {
  const { port, answered } = (thread ??= startThread());
  Atomics.store(answered, 0, 0);
  port.postMessage({ method, args }, transferList);
  Atomics.wait(answered, 0, 0);
  const answer = /** @type {HooksAnswer} */ (receiveMessageOnPort(port)?.message);
  if ('exitCode' in answer) return process.exit(answer.exitCode);
  if ('error' in answer) throw require('internal/worker/errors').rebuild(answer.error);
  return answer.result;
}

/**
 * @param {string | URL} specifier
 * @param {string | URL | RegisterOptions} [parent]
 * @param {RegisterOptions} [options]
 */
function register(specifier, parent = undefined, options = undefined) {
  const isUrl = typeof parent === 'string' || parent instanceof URL;
  const { parentURL = 'data:', data, transferList } = isUrl ? { ...options, parentURL: parent } : (parent ?? options ?? {});
  if (require.loaded('internal/module/hooks-thread')) require('internal/module/hooks-thread').registerHere(`${specifier}`, `${parentURL}`, data);
  else ask('register', [`${specifier}`, `${parentURL}`, data], transferList);
}

/** For `--experimental-loader`. @param {string[]} specifiers */
function registerLoaders(specifiers) {
  const calls = specifiers.map((specifier) => `register(${JSON.stringify(encodeURIComponent(specifier).replaceAll('%2F', '/'))}, pathToFileURL("./"));`);
  const code = `import { register } from "node:module"; import { pathToFileURL } from "node:url"; ${calls.join(' ')}`;
  const message = `\`--experimental-loader\` may be removed in the future; instead use \`register()\`:\n--import 'data:text/javascript,${code}'`;
  if (internalBinding('worker').threadId === 0) process.emitWarning(message, 'ExperimentalWarning');
  for (const specifier of specifiers) register(specifier, pathToFileURL(`${process.cwd()}/`));
}

module.exports = { register, registerLoaders };
