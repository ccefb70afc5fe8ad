const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

// These two are not plain lazy functions, since `util.promisify` reads a property of each before any call.
/**
 * @param {string} line
 * @param {any} [options]
 * @param {any} [callback]
 * @returns {any}
 */
function exec(line, options, callback) {
  return require('internal/child_process/exec').exec(line, options, callback);
}

/**
 * @param {string} file
 * @param {any} [args]
 * @param {any} [options]
 * @param {any} [callback]
 * @returns {any}
 */
function execFile(file, args, options, callback) {
  return require('internal/child_process/exec').execFile(file, args, options, callback);
}

for (const run of [exec, execFile]) {
  /** @param {...any} args */
  const value = (...args) => require('internal/child_process/exec').withPromise(run, args);
  Object.defineProperty(run, PROMISIFIED, { value: Object.defineProperty(value, 'name', { value: run.name }) });
}

const withClass = lazy.values({ exec, execFile }, 'internal/child_process/child', ['ChildProcess']);
const withSpawn = lazy.functions(withClass, 'internal/child_process/child', ['spawn']);
const withFork = lazy.functions(withSpawn, 'internal/child_process/fork', ['fork']);
module.exports = lazy.functions(withFork, 'internal/child_process/sync', ['execFileSync', 'execSync', 'spawnSync']);
