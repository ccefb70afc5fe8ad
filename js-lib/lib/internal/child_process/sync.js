// The forms that wait for the child.
const { Buffer } = internalBinding('buffer');
const { checkLimits, sortArguments, toCommand, toShellOptions } = require('internal/child_process/options');
const { spawnError, toSlots } = require('internal/child_process/slots');
const { invalidArgType } = internalBinding('errors');
const binding = internalBinding('child_process');

const DEFAULT_MAX_BUFFER = 1024 * 1024;

/**
 * @param {any} input
 * @param {number} fd
 * @param {any} encoding
 * @returns {ArrayBufferView}
 */
function toInput(input, fd, encoding) {
  if (input === undefined || input === null) return new Uint8Array(0);
  if (ArrayBuffer.isView(input)) return input;
  if (typeof input === 'string') return Buffer.from(input, encoding);
  throw invalidArgType(`options.stdio[${fd}]`, ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

/**
 * @param {string} file
 * @param {any} [args]
 * @param {any} [options]
 * @returns {any}
 */
function spawnSync(file, args, options) {
  const command = toCommand(file, args, options);
  const killSignal = checkLimits(command);
  const encoding = command.encoding && command.encoding !== 'buffer' ? command.encoding : undefined;
  const slots = toSlots(command.stdio || 'pipe', true);
  if (command.input) slots[0] = { source: binding.PIPE, input: command.input };
  const inputs = slots.map((slot, fd) => toInput(slot.input, fd, encoding));
  const maxBuffer = 'maxBuffer' in command ? command.maxBuffer : DEFAULT_MAX_BUFFER;

  const sources = slots.map((slot) => slot.source);
  const run = binding.spawnSync(command, sources, inputs, command.timeout ?? 0, maxBuffer || Infinity, killSignal);
  const output = encoding
    ? (run.output?.map((/** @type {any} */ bytes) => bytes && bytes.toString(encoding)) ?? null)
    : run.output;
  return {
    ...(run.errno < 0 && { error: spawnError(run.errno, 'spawnSync', command.file, command.args) }),
    status: run.status,
    signal: run.signal ? require('internal/signals').signalName(run.signal) : null,
    output,
    pid: run.pid,
    stdout: output?.[1],
    stderr: output?.[2],
  };
}

/**
 * @param {string} file
 * @param {any[]} args
 * @param {any} options
 * @returns {any} the child's output
 */
function outputOf(file, args, options) {
  const result = spawnSync(file, args, options);
  if (!options.stdio && result.stderr?.length > 0) process.stderr.write(result.stderr);
  if (result.error) throw Object.assign(result.error, result);
  if (result.status === 0) return result.stdout;
  const line = [options.argv0 || file, ...args].join(' ');
  const detail = result.stderr?.length > 0 ? `\n${result.stderr}` : '';
  throw Object.assign(new Error(`Command failed: ${line}${detail}`), result);
}

/**
 * @param {string} file
 * @param {any} [args]
 * @param {any} [options]
 * @returns {any}
 */
function execFileSync(file, args, options) {
  const sorted = sortArguments(args, options);
  return outputOf(file, sorted.args, sorted.options);
}

/** @param {string} line @param {any} [options] @returns {any} */
function execSync(line, options) {
  return outputOf(line, [], toShellOptions(line, options));
}

module.exports = { execFileSync, execSync, spawnSync };
