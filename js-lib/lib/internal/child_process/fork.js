// fork(): another run of this program, with a message channel.
const { spawn } = require('internal/child_process/child');
const { refuseNullByte, toPathText } = require('internal/child_process/options');
const { expandShorthand } = require('internal/child_process/slots');
const { invalidArgType, nodeError } = internalBinding('errors');
const { checkObject } = internalBinding('validate');

/** Our own flags, less a script given with `-e`: the child would run that again and fork without end. */
function inheritedFlags() {
  const { execArgv, _eval: script } = process;
  const position = script === undefined ? -1 : execArgv.lastIndexOf(script);
  return position > 0 ? execArgv.toSpliced(position - 1, 2) : execArgv;
}

/** @param {Child.Options} options */
function toStdio({ stdio, silent }) {
  if (!Array.isArray(stdio)) {
    return [...expandShorthand(typeof stdio === 'string' ? stdio : silent ? 'pipe' : 'inherit'), 'ipc'];
  }
  if (stdio.includes('ipc')) return stdio;
  throw nodeError('ERR_CHILD_PROCESS_IPC_REQUIRED');
}

/** @param {unknown} modulePath @param {unknown} [args] @param {Child.Options} [options] @returns {Child.Process} */
function fork(modulePath, args, options) {
  const script = toPathText(modulePath, 'modulePath');
  if (args != null && !Array.isArray(args)) {
    if (typeof args !== 'object') throw invalidArgType('args', 'Array', args);
    return fork(script, [], args);
  }
  if (options != null) checkObject(options, 'options');
  const settings = { __proto__: null, ...options, shell: false };
  const program = settings.execPath || process.execPath;
  refuseNullByte(program, 'options.execPath');
  settings.stdio = toStdio(settings);
  return spawn(program, [...(settings.execArgv || inheritedFlags()), script, ...(args ?? [])], settings);
}

module.exports = { fork };
