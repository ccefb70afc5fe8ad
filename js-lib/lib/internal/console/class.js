const { attach, isConsole } = internalBinding('console');
const { nodeError } = internalBinding('errors');
const { checkInteger, checkObject, checkOneOf } = internalBinding('validate');
const { Outlet } = require('internal/console/outlet');

const methods = internalBinding('console').methods();

/** @param {Partial<Writable> | undefined} stream @param {string} name */
function checkStream(stream, name) {
  if (typeof stream?.write !== 'function') {
    throw nodeError('ERR_CONSOLE_WRITABLE_STREAM', name);
  }
}

/** @param {ConsoleOptions} options */
function checkAppearance({ colorMode, groupIndentation, inspectOptions }) {
  if (colorMode !== undefined) checkOneOf(colorMode, 'colorMode', ['auto', true, false]);
  if (groupIndentation !== undefined) checkInteger(groupIndentation, 'groupIndentation', 0, 1000);
  if (inspectOptions === undefined) return;
  checkObject(inspectOptions, 'options.inspectOptions');
  const all = inspectOptions instanceof Map ? [...inspectOptions.values()] : [inspectOptions];
  if (colorMode !== undefined && all.some((each) => each?.colors !== undefined)) {
    throw nodeError('ERR_INCOMPATIBLE_OPTION_PAIR', 'options.inspectOptions.color', 'colorMode');
  }
}

/**
 * @this {Record<string, Function>}
 * @param {[first?: any, stderr?: Writable, ignoreErrors?: boolean]} args An options object, or `stdout, stderr, ignoreErrors`.
 */
function Console(...args) {
  if (!new.target) return Reflect.construct(Console, args);
  const isPositional = !args[0] || typeof args[0].write === 'function';
  /** @type {ConsoleOptions & { stdout: Writable, stderr?: Writable }} */
  const options = isPositional ? { stdout: args[0], stderr: args[1], ignoreErrors: args[2] } : args[0];
  const { stdout, stderr = stdout, groupIndentation = 2 } = options;
  checkStream(stdout, 'stdout');
  checkStream(stderr, 'stderr');
  checkAppearance(options);
  const outlets = { _stdout: new Outlet(stdout, options), _stderr: new Outlet(stderr, options) };
  attach(this, outlets._stdout, outlets._stderr, groupIndentation);
  for (const [name, outlet] of Object.entries(outlets)) {
    const set = (/** @type {Writable} */ stream) => (outlet.stream = stream);
    Object.defineProperty(this, name, { get: () => outlet.stream, set, configurable: true });
  }
  for (const name of Object.keys(methods)) {
    this[name] = Object.defineProperty(this[name].bind(this), 'name', { value: name });
  }
}

Object.assign(Console.prototype, methods);
Object.defineProperty(Console, Symbol.hasInstance, { value: isConsole });

module.exports = { Console };
