const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

// These two are not plain lazy functions, since `util.promisify` reads a property of each before any call.
/**
 * @param {unknown} line @param {Child.Options | Child.Callback} [options] @param {Child.Callback} [callback]
 * @returns {Child.Process}
 */
function exec(line, options, callback) {
  if (typeof options === 'function') return exec(line, undefined, options);
  // Instrumentation replaces the export, and expects to see these calls too.
  return withClass.execFile(line, require('internal/child_process/options').toShellOptions(line, options), callback);
}

/** @param {unknown} file @param {unknown} [args] @param {unknown} [options] @param {unknown} [callback] */
function execFile(file, args, options, callback) {
  return require('internal/child_process/exec').execFile(file, args, options, callback);
}

for (const run of [exec, execFile]) {
  const value = (/** @type {unknown[]} */ ...args) => require('internal/child_process/exec').withPromise(run, args);
  Object.defineProperty(run, PROMISIFIED, { value: Object.defineProperty(value, 'name', { value: run.name }) });
}

const withClass = lazy.values({ exec, execFile }, 'internal/child_process/child', ['ChildProcess']);
const withSpawn = lazy.functions(withClass, 'internal/child_process/child', ['spawn']);
const withFork = lazy.functions(withSpawn, 'internal/child_process/fork', ['fork']);
module.exports = lazy.functions(withFork, 'internal/child_process/sync', ['execFileSync', 'execSync', 'spawnSync']);
