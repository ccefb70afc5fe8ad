const { formatWithOptions, inspect } = internalBinding('inspect');

/** The sections whose log holds credentials, until that has been pointed out. */
const SENSITIVE = new Set(['http', 'http2']);

/** Whether `NODE_DEBUG`, a comma-separated list with `*` as a wildcard, names `section`. @param {string} section */
function isEnabled(section) {
  const wanted = process.env.NODE_DEBUG;
  if (!wanted) return false;
  const choices = wanted.split(',').map((choice) => choice.split('*').map(RegExp.escape).join('.*'));
  return new RegExp(`^(?:${choices.join('|')})$`, 'i').test(section);
}

/** @param {string} section @param {(log: Function) => void} [onFirstUse] */
function debuglog(section, onFirstUse) {
  const enabled = isEnabled(section);

  /** @param {unknown[]} args */
  function log(...args) {
    if (typeof onFirstUse === 'function') {
      const notify = onFirstUse;
      onFirstUse = undefined;
      notify(log);
    }
    if (!enabled) return;
    if (SENSITIVE.delete(section.toLowerCase())) {
      process.emitWarning(
        `Setting the NODE_DEBUG environment variable to '${section.toLowerCase()}' can expose sensitive data ` +
          '(such as passwords, tokens and authentication headers) in the resulting log.',
      );
    }
    const options = { colors: require('internal/console/outlet').wantsColors(process.stderr) };
    const text = formatWithOptions(options, ...args);
    process.stderr.write(`${section.toUpperCase()} ${inspect(process.pid, options)}: ${text}\n`);
  }

  return Object.defineProperty(log, 'enabled', { get: () => enabled, enumerable: true, configurable: true });
}

module.exports = { debuglog, debug: debuglog };
