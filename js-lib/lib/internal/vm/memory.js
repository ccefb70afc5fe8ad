// `vm.measureMemory`. All contexts share one heap, so each can only be said to hold between none and all of it.

const { checkOneOf } = internalBinding('validate');
const { checkOptions, countContexts } = require('internal/vm/context');

/** @param {number} least @param {number} most */
const between = (least, most) => ({ jsMemoryEstimate: least, jsMemoryRange: [least, most] });

/** @param {unknown} [options] */
function measureMemory(options = {}) {
  internalBinding('module').warnOfExperiment('vm.measureMemory');
  const { mode = 'summary', execution = 'default' } = checkOptions(options, 'options');
  checkOneOf(mode, 'options.mode', ['summary', 'detailed']);
  checkOneOf(execution, 'options.execution', ['default', 'eager']);
  const { heapUsed } = process.memoryUsage();
  const total = between(heapUsed, heapUsed);
  if (mode === 'summary') return Promise.resolve({ total });
  const other = Array.from({ length: countContexts() }, () => between(0, heapUsed));
  return Promise.resolve({ total, current: between(other.length > 0 ? 0 : heapUsed, heapUsed), other });
}

module.exports = { measureMemory };
