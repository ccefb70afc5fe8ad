const { checkBoolean } = internalBinding('validate');
const { isIterable, isNodeStream, webKind } = require('internal/stream/status');

/**
 * @param {...any} stages perhaps followed by `{ signal, end }`
 * @returns {Promise<unknown>}
 */
function pipeline(...stages) {
  return new Promise((resolve, reject) => {
    const last = stages.at(-1);
    const isStage = isNodeStream(last) || isIterable(last) || webKind(last);
    const hasOptions = typeof last === 'object' && last !== null && !isStage;
    const options = hasOptions ? stages.pop() : undefined;
    /** @type {(error: unknown, value: unknown) => void} */
    const settle = (error, value) => (error ? reject(error) : resolve(value));
    require('internal/stream/pipeline').run(stages, settle, options);
  });
}

/** @param {AnyStream} stream @param {FinishedOptions} [options] @returns {Promise<void>} */
function finished(stream, options) {
  const tidy = options?.cleanup && checkBoolean(options.cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const removeListeners = require('internal/stream/finished')(stream, options, (/** @type {unknown} */ error) => {
      if (tidy) removeListeners();
      if (error) reject(error);
      else resolve();
    });
  });
}

module.exports = { finished, pipeline };
