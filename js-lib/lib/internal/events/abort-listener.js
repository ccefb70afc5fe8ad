const { invalidArgType } = internalBinding('errors');
const { checkAbortSignal, checkFunction } = internalBinding('validate');

/** An option for a listener that `stopImmediatePropagation` cannot keep from running. */
const INSISTENT = Symbol.for('minode.insistent');

/**
 * Calls `listener` once when `signal` aborts, or in a microtask if it already has.
 * @param {AbortSignal} signal @param {Function} listener @returns {Disposable}
 */
function addAbortListener(signal, listener) {
  if (signal === undefined) throw invalidArgType('signal', 'AbortSignal', signal);
  checkAbortSignal(signal, 'signal');
  checkFunction(listener, 'listener');
  if (signal.aborted) queueMicrotask(() => listener());
  else signal.addEventListener('abort', listener, { once: true, [INSISTENT]: true });
  return { [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
}

module.exports = addAbortListener;
