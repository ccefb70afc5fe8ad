// Turns the arguments of the spawn family into one checked description of a command.
// Options are copied to objects without a prototype, so that a polluted Object.prototype cannot pick what runs.
const { invalidArgType, invalidArgValue, outOfRange } = internalBinding('errors');
const { checkBoolean, checkFunction, checkObject, checkString } = internalBinding('validate');

let warnedOfShellArgs = false;

/** @param {unknown} value @param {string} name */
function refuseNullByte(value, name) {
  if (typeof value === 'string' && value.includes('\0')) {
    throw invalidArgValue(name, value, 'must be a string without null bytes');
  }
}

/** @param {unknown} value @param {string} name */
function checkText(value, name) {
  refuseNullByte(value, name);
  return checkString(value, name);
}

/** @param {unknown} value A string, file URL or byte array. @param {string} name @returns {string} */
function toPathText(value, name) {
  const { fileURLToPath, isURL } = internalBinding('url');
  if (value instanceof Uint8Array) return toPathText(internalBinding('buffer').Buffer.from(value).toString(), name);
  const path = isURL(value) ? fileURLToPath(value) : value;
  if (typeof path !== 'string') throw invalidArgType(name, ['string', 'Buffer', 'URL'], value);
  refuseNullByte(path, name);
  return path;
}

/** @param {Child.Options} options */
function checkSettings(options) {
  for (const name of /** @type {const} */ (['detached', 'windowsHide', 'windowsVerbatimArguments'])) {
    if (options[name] != null) checkBoolean(options[name], `options.${name}`);
  }
  for (const name of /** @type {const} */ (['uid', 'gid'])) {
    const id = options[name];
    if (id != null && (typeof id !== 'number' || (id | 0) !== id)) throw invalidArgType(`options.${name}`, 'int32', id);
  }
  const { shell, argv0 } = options;
  if (shell != null && typeof shell !== 'boolean' && typeof shell !== 'string') {
    throw invalidArgType('options.shell', ['boolean', 'string'], shell);
  }
  refuseNullByte(shell, 'options.shell');
  if (argv0 != null) checkText(argv0, 'options.argv0');
}

/** Inherited variables are included. @param {Record<string, unknown>} env */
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

/** @param {string} file @param {string[]} args @param {true | string} shell */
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
 * @param {unknown} given @param {unknown} args May be left out. @param {Child.Options} [options]
 * @returns {Child.Command}
 */
function toCommand(given, args, options) {
  const file = checkText(given, 'file');
  if (file === '') throw invalidArgValue('file', file, 'cannot be empty');
  if (args != null && !Array.isArray(args)) {
    if (typeof args !== 'object') throw invalidArgType('args', 'object', args);
    return toCommand(file, [], args);
  }
  const words = Array.from(args ?? [], (word) => `${word}`);
  words.forEach((word, index) => refuseNullByte(word, `args[${index}]`));
  if (options !== undefined) checkObject(options, 'options');
  const command = { __proto__: null, ...options };
  if (command.cwd != null) command.cwd = toPathText(command.cwd, 'options.cwd');
  checkSettings(command);

  const [program, ...rest] = command.shell ? throughShell(file, words, command.shell) : [file, ...words];
  const envPairs = toEnvPairs(command.env || process.env);
  return Object.assign(command, { file: program, args: [command.argv0 ?? program, ...rest], envPairs });
}

/**
 * Checks the options that limit a child's run, and gives the signal that enforces them.
 * @param {Child.Options} options
 */
function checkLimits({ timeout, maxBuffer, killSignal }) {
  if (timeout != null && !(Number.isInteger(timeout) && timeout >= 0)) {
    throw outOfRange('timeout', 'an unsigned integer', timeout);
  }
  if (maxBuffer != null && !(typeof maxBuffer === 'number' && maxBuffer >= 0)) {
    throw outOfRange('options.maxBuffer', 'a positive number', maxBuffer);
  }
  if (killSignal == null) return undefined;
  if (typeof killSignal !== 'string' && typeof killSignal !== 'number') {
    throw invalidArgType('options.killSignal', ['string', 'number'], killSignal);
  }
  return require('internal/signals').toSignalNumber(killSignal);
}

/** Options that run `line` in a shell. @param {unknown} line @param {Child.Options} [options] */
function toShellOptions(line, options) {
  checkText(line, 'command');
  const copy = { __proto__: null, ...options };
  if (typeof copy.shell !== 'string') copy.shell = true;
  return copy;
}

/**
 * Sorts out `([args][, options][, callback])`.
 * @param {unknown} args @param {unknown} options @param {unknown} [callback]
 * @returns {{ args: unknown[], options: Child.Options, callback: Function | undefined }}
 */
function sortArguments(args, options, callback) {
  if (typeof args === 'function') return sortArguments([], null, args);
  if (typeof args === 'object' && args !== null && !Array.isArray(args)) return sortArguments([], args, options);
  if (typeof options === 'function') return sortArguments(args, null, options);
  if (args != null && !Array.isArray(args)) throw invalidArgType('args', 'object', args);
  const chosen = { __proto__: null, ...checkObject(options ?? {}, 'options') };
  return {
    args: args ?? [],
    options: chosen,
    callback: callback == null ? undefined : checkFunction(callback, 'callback'),
  };
}

module.exports = { checkLimits, refuseNullByte, sortArguments, toCommand, toPathText, toShellOptions };
