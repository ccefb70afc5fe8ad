// Turns the arguments of the spawn family into one checked description of a command.
// Options are copied to objects without a prototype, so that a polluted Object.prototype cannot pick what runs.
const { invalidArgType, invalidArgValue, outOfRange } = internalBinding('errors');
const { checkBoolean, checkFunction, checkObject, checkString } = internalBinding('validate');

let warnedOfShellArgs = false;

/** @param {unknown} value @returns {value is null | undefined} */
function isAbsent(value) {
  return value === undefined || value === null;
}

/** @param {unknown} value @param {string} name */
function refuseNullByte(value, name) {
  if (typeof value === 'string' && value.includes('\0')) {
    throw invalidArgValue(name, value, 'must be a string without null bytes');
  }
}

/** @param {unknown} value @param {string} name */
function checkText(value, name) {
  checkString(value, name);
  refuseNullByte(value, name);
}

/** @param {any} value a string, file URL or byte array @param {string} name @returns {string} */
function toPathText(value, name) {
  const { fileURLToPath, isURL } = internalBinding('url');
  if (value instanceof Uint8Array) return toPathText(internalBinding('buffer').Buffer.from(value).toString(), name);
  const path = isURL(value) ? fileURLToPath(value) : value;
  if (typeof path !== 'string') throw invalidArgType(name, ['string', 'Buffer', 'URL'], value);
  refuseNullByte(path, name);
  return path;
}

/** @param {any} options */
function checkSettings(options) {
  for (const name of ['detached', 'windowsHide', 'windowsVerbatimArguments']) {
    if (!isAbsent(options[name])) checkBoolean(options[name], `options.${name}`);
  }
  for (const name of ['uid', 'gid']) {
    const id = options[name];
    if (!isAbsent(id) && (typeof id !== 'number' || (id | 0) !== id))
      throw invalidArgType(`options.${name}`, 'int32', id);
  }
  const { shell, argv0 } = options;
  if (!isAbsent(shell) && typeof shell !== 'boolean' && typeof shell !== 'string') {
    throw invalidArgType('options.shell', ['boolean', 'string'], shell);
  }
  refuseNullByte(shell, 'options.shell');
  if (!isAbsent(argv0)) checkText(argv0, 'options.argv0');
}

/** @param {any} env @returns {string[]} inherited variables included */
function toEnvPairs(env) {
  const pairs = [];
  for (const key in env) {
    const value = env[key];
    if (value === undefined) continue;
    const pair = `${key}=${value}`;
    if (pair.includes('\0')) refuseNullByte(key.includes('\0') ? key : `${value}`, `options.env['${key}']`);
    pairs.push(pair);
  }
  return pairs;
}

/**
 * @param {string} file
 * @param {string[]} args
 * @param {true | string} shell
 * @returns {string[]}
 */
function throughShell(file, args, shell) {
  if (args.length > 0 && !warnedOfShellArgs) {
    warnedOfShellArgs = true;
    const text =
      'Passing args to a child process with shell option true can lead to security vulnerabilities, ' +
      'as the arguments are not escaped, only concatenated.';
    process.emitWarning(text, 'DeprecationWarning', 'DEP0190');
  }
  return [shell === true ? '/bin/sh' : shell, '-c', [file, ...args].join(' ')];
}

/**
 * @param {string} file
 * @param {any} args may be left out
 * @param {any} options
 * @returns {any} the options, with `file`, `args` (from argv[0] on), `cwd` and `envPairs` filled in
 */
function toCommand(file, args, options) {
  checkText(file, 'file');
  if (file === '') throw invalidArgValue('file', file, 'cannot be empty');
  if (!isAbsent(args) && !Array.isArray(args)) {
    if (typeof args !== 'object') throw invalidArgType('args', 'object', args);
    return toCommand(file, [], args);
  }
  const words = Array.from(args ?? [], (word) => `${word}`);
  words.forEach((word, index) => refuseNullByte(word, `args[${index}]`));
  if (options !== undefined) checkObject(options, 'options');
  const command = { __proto__: null, ...options };
  if (!isAbsent(command.cwd)) command.cwd = toPathText(command.cwd, 'options.cwd');
  checkSettings(command);

  command.args = command.shell ? throughShell(file, words, command.shell) : [file, ...words];
  command.file = command.args[0];
  command.args[0] = command.argv0 ?? command.file;
  command.envPairs = toEnvPairs(command.env || process.env);
  return command;
}

/**
 * Checks the options that limit a child's run.
 * @param {any} options
 * @returns {number | undefined} the signal with which to enforce them
 */
function checkLimits({ timeout, maxBuffer, killSignal }) {
  if (!isAbsent(timeout) && !(Number.isInteger(timeout) && timeout >= 0)) {
    throw outOfRange('timeout', 'an unsigned integer', timeout);
  }
  if (!isAbsent(maxBuffer) && !(typeof maxBuffer === 'number' && maxBuffer >= 0)) {
    throw outOfRange('options.maxBuffer', 'a positive number', maxBuffer);
  }
  if (isAbsent(killSignal)) return undefined;
  if (typeof killSignal !== 'string' && typeof killSignal !== 'number') {
    throw invalidArgType('options.killSignal', ['string', 'number'], killSignal);
  }
  return require('internal/signals').toSignalNumber(killSignal);
}

/** @param {string} line @param {any} options @returns {any} options that run the line in a shell */
function toShellOptions(line, options) {
  checkText(line, 'command');
  const copy = { __proto__: null, ...options };
  if (typeof copy.shell !== 'string') copy.shell = true;
  return copy;
}

/**
 * Sorts out `([args][, options][, callback])`.
 * @param {any} args
 * @param {any} options
 * @param {any} [callback]
 * @returns {{ args: any[], options: any, callback: Function | undefined }}
 */
function sortArguments(args, options, callback) {
  if (typeof args === 'function') return sortArguments([], null, args);
  if (typeof args === 'object' && args !== null && !Array.isArray(args)) return sortArguments([], args, options);
  if (typeof options === 'function') return sortArguments(args, null, options);
  if (!isAbsent(args) && !Array.isArray(args)) throw invalidArgType('args', 'object', args);
  if (!isAbsent(options)) checkObject(options, 'options');
  if (!isAbsent(callback)) checkFunction(callback, 'callback');
  return { args: args ?? [], options: { __proto__: null, ...options }, callback: callback ?? undefined };
}

module.exports = { checkLimits, refuseNullByte, sortArguments, toCommand, toPathText, toShellOptions };
