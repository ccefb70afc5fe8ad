// The forms that wait for the child.
const { Buffer } = internalBinding('buffer');
const { checkLimits, sortArguments, toCommand, toShellOptions } = require('internal/child_process/options');
const { spawnError, toSlots } = require('internal/child_process/slots');
const { invalidArgType } = internalBinding('errors');
const binding = internalBinding('child_process');

const DEFAULT_MAX_BUFFER = 1024 * 1024;

/** @param {unknown} input @param {number} fd @param {string} [encoding] */
function toInput(input, fd, encoding) {
  if (input == null) return new Uint8Array(0);
  if (ArrayBuffer.isView(input)) return input;
  if (typeof input === 'string') return Buffer.from(input, encoding);
  throw invalidArgType(`options.stdio[${fd}]`, ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

/** @param {unknown} file @param {unknown} [args] @param {Child.Options} [options] */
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
  const output = run.output?.map((bytes) => (bytes && encoding ? bytes.toString(encoding) : bytes)) ?? null;
  return {
    ...(run.error && { error: spawnError(run.error, command.file, command.args) }),
    status: run.status ?? null,
    signal: run.signal ? require('internal/signals').signalName(run.signal) : null,
    output,
    pid: run.pid ?? 0,
    stdout: output?.[1],
    stderr: output?.[2],
  };
}

/** @param {unknown} file @param {unknown[]} args @param {Child.Options} options */
function outputOf(file, args, options) {
  const result = spawnSync(file, args, options);
  if (!options.stdio && result.stderr?.length) process.stderr.write(result.stderr);
  if (result.error) throw Object.assign(result.error, result);
  if (result.status === 0) return result.stdout;
  const line = [options.argv0 || file, ...args].join(' ');
  const detail = result.stderr?.length ? `\n${result.stderr}` : '';
  throw Object.assign(new Error(`Command failed: ${line}${detail}`), result);
}

/** @param {unknown} file @param {unknown} [args] @param {unknown} [options] */
function execFileSync(file, args, options) {
  const sorted = sortArguments(args, options);
  return outputOf(file, sorted.args, sorted.options);
}

/** @param {unknown} line @param {Child.Options} [options] */
function execSync(line, options) {
  return outputOf(line, [], toShellOptions(line, options));
}

module.exports = { execFileSync, execSync, spawnSync };
