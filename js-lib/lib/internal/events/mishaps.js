// What emitters, event targets and channels do when something is amiss.
const { nodeError } = internalBinding('errors');
const { captures } = internalBinding('events');
const { inspect } = internalBinding('inspect');

/** @param {string} message @param {object} details what the warning carries besides its message */
function warn(message, details) {
  const warning = new Error(message);
  warning.name = 'MaxListenersExceededWarning';
  process.emitWarning(Object.assign(warning, details));
}

/** @param {Emitter} emitter @param {string | symbol} type @param {number} count @param {number} limit */
function warnOfLeak(emitter, type, count, limit) {
  warn(
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${inspect(emitter, { depth: -1 })}. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`,
    { emitter, type, count },
  );
}

/** @param {object} target @param {string} type @param {number} count @param {number} limit */
function warnOfTargetLeak(target, type, count, limit) {
  warn(
    `Possible EventTarget memory leak detected. ${count} ${type} listeners added to ` +
      `${inspect(target, { depth: -1 })}. MaxListeners is ${limit}. Use events.setMaxListeners() to increase limit`,
    { target, type, count },
  );
}

/** @param {object} target @param {unknown} type @param {null | undefined} given */
function warnOfNoListener(target, type, given) {
  const warning = new Error(`addEventListener called with ${given} which has no effect.`);
  process.emitWarning(Object.assign(warning, { name: 'AddEventListenerArgumentTypeWarning', target, type }));
}

/** @param {unknown} context what was emitted as `error` in place of an Error */
function unhandledError(context) {
  let shown;
  try {
    shown = inspect(context);
  } catch {
    shown = context;
  }
  return Object.assign(nodeError('ERR_UNHANDLED_ERROR', shown), { context });
}

/**
 * @param {Emitter} emitter
 * @param {Partial<PromiseLike<unknown>>} result what a listener returned
 * @param {unknown[]} emitted the event and its arguments
 */
function captureRejection(emitter, result, emitted) {
  try {
    const { then } = result;
    if (typeof then !== 'function') return;
    // A tick takes the report out of the promise chain, so that a throw from it is an uncaught exception.
    then.call(result, undefined, (/** @type {unknown} */ reason) => {
      process.nextTick(reportRejection, emitter, reason, emitted);
    });
  } catch (thrown) {
    emitter.emit('error', thrown);
  }
}

/** @param {Emitter} emitter @param {unknown} reason @param {unknown[]} emitted */
function reportRejection(emitter, reason, emitted) {
  const handler = Reflect.get(emitter, Symbol.for('nodejs.rejection'));
  if (typeof handler === 'function') {
    handler.call(emitter, reason, ...emitted);
    return;
  }
  // An `error` listener that rejects must not feed itself.
  Reflect.set(emitter, captures, false);
  try {
    emitter.emit('error', reason);
  } finally {
    Reflect.set(emitter, captures, true);
  }
}

/**
 * Makes a listener's error an uncaught exception without disturbing whoever called the listener.
 * @param {unknown} error
 */
function throwOnNextTick(error) {
  process.nextTick(() => {
    throw error;
  });
}

module.exports = { captureRejection, throwOnNextTick, unhandledError, warnOfLeak, warnOfNoListener, warnOfTargetLeak };
