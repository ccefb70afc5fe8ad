// Emitting and printing warnings.

const binding = internalBinding('process');
const { invalidArgType } = internalBinding('errors');
const { checkString } = internalBinding('validate');

let hintShown = false;

/**
 * @param {unknown} given @param {unknown} [type] A name, or `{ type, code, detail, ctor }`.
 * @param {unknown} [code] @param {unknown} [ctor] The stack starts below this function.
 */
function emitWarning(given, type, code, ctor) {
  let detail;
  if (typeof type === 'function') {
    [ctor, type, code] = [type, undefined, undefined];
  } else if (typeof type === 'object' && type !== null && !Array.isArray(type)) {
    ({ ctor, code, detail, type } = /** @type {Record<string, unknown>} */ (type));
    type ||= undefined;
  }
  if (typeof code === 'function') [ctor, code] = [code, undefined];
  if (type !== undefined) checkString(type, 'type');
  if (code !== undefined) checkString(code, 'code');

  const warning = typeof given === 'string' ? Object.assign(new Error(given), { name: type || 'Warning' }) : given;
  if (!(warning instanceof Error)) throw invalidArgType('warning', ['Error', 'string'], warning);
  if (warning !== given) {
    if (code !== undefined) Object.assign(warning, { code });
    if (typeof detail === 'string') Object.assign(warning, { detail });
    Error.captureStackTrace(warning, typeof ctor === 'function' ? ctor : emitWarning);
  }

  const isDeprecation = warning.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  const throws = isDeprecation && process.throwDeprecation;
  process.nextTick(() => {
    if (throws) throw warning;
    process.emit('warning', warning);
  });
}

/** For advice about an error that may end the process before the next tick. @param {string} message */
function warnAtOnce(message) {
  process.emit('warning', Object.assign(new Error(message), { name: 'Warning' }));
}

/** The listener that `process` starts with. @param {unknown} warning */
function printWarning(warning) {
  if (!(warning instanceof Error)) return;
  const { name, code, detail, stack } = /** @type {NodeError & { detail?: unknown }} */ (warning);
  const isDeprecation = name === 'DeprecationWarning';
  const disabled = binding.flagValues('--disable-warning');
  if (disabled.includes(code) || disabled.includes(name) || (isDeprecation && process.noDeprecation)) return;

  const traces = process.traceProcessWarnings || (isDeprecation && process.traceDeprecation);
  const describe = typeof warning.toString === 'function' ? warning.toString : Error.prototype.toString;
  const lines = [
    `(node:${process.pid}) ${code ? `[${code}] ` : ''}${traces && stack ? stack : describe.call(warning)}`,
  ];
  if (typeof detail === 'string') lines.push(detail);
  if (!traces && !hintShown) {
    hintShown = true;
    const flag = isDeprecation ? '--trace-deprecation' : '--trace-warnings';
    lines.push(`(Use \`${process.argv0.split('/').at(-1)} ${flag} ...\` to show where the warning was created)`);
  }
  write(lines.join('\n'));
}

/** @param {string} text */
function write(text) {
  const file = binding.flag('--redirect-warnings') || process.env.NODE_REDIRECT_WARNINGS;
  try {
    if (file) return require('fs').appendFileSync(`${file}`, `${text}\n`);
  } catch {
    // A warning that cannot reach its file goes to standard error.
  }
  require('console').error('%s', text);
}

/** Prints past every stream and tick. @param {...unknown} args */
function _rawDebug(...args) {
  binding.writeError(`${internalBinding('inspect').format(...args)}\n`);
}

/** For `--trace-exit`. */
function traceExit() {
  const { reallyExit } = process;
  process.reallyExit = (code) => {
    const { stack } = new Error(`Exited the environment with code ${code}`);
    _rawDebug('(node:%d) %s', process.pid, stack?.replace('Error', 'WARNING'));
    return reallyExit(code);
  };
}

module.exports = { emitWarning, printWarning, traceExit, warnAtOnce, _rawDebug };
