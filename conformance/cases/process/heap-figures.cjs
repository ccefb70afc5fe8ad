// What packages ask `v8` about the heap, and the way in which they get at the collector.
const v8 = require('v8');
const vm = require('vm');

const heap = v8.getHeapStatistics();
console.log(Object.keys(heap), heap.used_heap_size > 1e5, heap.total_available_size < heap.heap_size_limit);
console.log(Object.keys(v8.getHeapSpaceStatistics().find((space) => space.space_name === 'old_space')));
for (const flag of ['--max_old_space_size=4096', '--expose-gc', '--no-expose-gc']) {
  v8.setFlagsFromString(flag);
  console.log(flag, vm.runInNewContext('typeof gc'), typeof gc);
}
