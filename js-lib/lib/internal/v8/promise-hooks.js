// `v8.promiseHooks`.
const { invalidArgType } = internalBinding('errors');
const { isAsyncFunction, isGeneratorFunction } = internalBinding('types');
const { listen } = require('internal/async-hooks/promises');

// Handlers are entered and left as resources are.
require('internal/async-hooks/resources');

/** @param {keyof PromiseListener} moment @param {string} name @returns {(hook: unknown) => () => void} */
const on = (moment, name) => (hook) => {
  if (typeof hook !== 'function' || isAsyncFunction(hook) || isGeneratorFunction(hook)) throw invalidArgType(name, 'function', hook);
  /** @param {AsyncRecord} record @param {...unknown} rest */
  function call(record, ...rest) {
    try {
      Reflect.apply(Object(hook), undefined, [record.resource, ...rest]);
    } catch (error) {
      require('internal/events/mishaps').throwOnNextTick(error);
    }
  }
  const listener = { [moment]: call };
  listen(listener, true);
  return () => listen(listener, false);
};

const promiseHooks = {
  /** @param {Record<string, unknown>} [callbacks] */
  createHook({ init, before, after, settled } = {}) {
    const { onInit, onBefore, onAfter, onSettled } = promiseHooks;
    const stops = [init && onInit(init), before && onBefore(before), after && onAfter(after), settled && onSettled(settled)];
    return () => stops.forEach((stop) => typeof stop === 'function' && stop());
  },
  onInit: on('made', 'initHook'),
  onBefore: on('entered', 'beforeHook'),
  onAfter: on('left', 'afterHook'),
  onSettled: on('resolved', 'settledHook'),
};

module.exports = { promiseHooks };
