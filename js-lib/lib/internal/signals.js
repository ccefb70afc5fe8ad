// Signals by name, and as events on `process`.
const { nodeError } = internalBinding('errors');
const binding = internalBinding('signals');

const numbers = binding.numbers();

/** @type {Map<string, () => void>} */
const listening = new Map();

/**
 * Calls `listener` on each delivery, without keeping the process alive. Returns a function that stops that.
 * @param {string} name @param {() => void} listener
 */
const onSignal = (name, listener) => binding.listen(numbers[name], listener);

/** @param {string} name any event name; those that are no signal are ignored */
function startListening(name) {
  if (!(name in numbers) || listening.has(name)) return;
  listening.set(
    name,
    onSignal(name, () => process.emit(name, name, numbers[name])),
  );
}

/** @param {string} name */
function stopListening(name) {
  listening.get(name)?.();
  listening.delete(name);
}

/** @param {number} number @returns {string | undefined} */
function signalName(number) {
  return Object.keys(numbers).find((name) => numbers[name] === number);
}

/** @param {unknown} signal a name in any case, or a number @returns {number} */
function toSignalNumber(signal) {
  if (typeof signal === 'number' && signalName(signal)) return signal;
  const number = typeof signal === 'string' ? numbers[signal.toUpperCase()] : undefined;
  if (number === undefined) throw nodeError('ERR_UNKNOWN_SIGNAL', String(signal));
  return number;
}

module.exports = { onSignal, signalName, startListening, stopListening, toSignalNumber };
