// The heap's figures. Boa allocates from the process's own memory, so that is the heap, and it has one space.

const { checkString } = internalBinding('validate');
const { notBuilt } = internalBinding('errors');

/** The flags that set a size which minode does not limit, or that only tune V8's compilers. */
const IGNORED_FLAG = /^--(max-(old|semi)-space-size=.*|stack-size=.*|(no-?)?(opt|lazy|flush-bytecode|turbo.*|maglev|sparkplug))$/;

function getHeapStatistics() {
  const { heapTotal, heapUsed, external } = process.memoryUsage();
  const limit = Math.min(process.constrainedMemory() || Infinity, require('os').totalmem());
  return {
    total_heap_size: heapTotal,
    total_heap_size_executable: 0,
    total_physical_size: heapTotal,
    total_available_size: Math.max(0, limit - heapUsed),
    used_heap_size: heapUsed,
    heap_size_limit: limit,
    malloced_memory: 0,
    peak_malloced_memory: 0,
    does_zap_garbage: 0,
    number_of_native_contexts: 1,
    number_of_detached_contexts: 0,
    total_global_handles_size: 0,
    used_global_handles_size: 0,
    external_memory: external,
  };
}

function getHeapSpaceStatistics() {
  const heap = getHeapStatistics();
  return [
    {
      space_name: 'old_space',
      space_size: heap.total_heap_size,
      space_used_size: heap.used_heap_size,
      space_available_size: heap.total_available_size,
      physical_space_size: heap.total_physical_size,
    },
  ];
}

/** `--expose-gc` gives a `gc` to the contexts that are made from then on. @param {string} flags */
function setFlagsFromString(flags) {
  for (const flag of checkString(flags, 'flags').replaceAll('_', '-').match(/\S+/g) ?? []) {
    if (/^--(no-?)?expose-gc$/.test(flag)) internalBinding('vm').exposeCollector(flag === '--expose-gc');
    else if (!IGNORED_FLAG.test(flag)) throw notBuilt(`V8's flag ${flag}`);
  }
}

module.exports = { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString };
