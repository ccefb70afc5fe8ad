// Marks and measures reach an observer together, from an immediate.
const { createHistogram, monitorEventLoopDelay } = require('perf_hooks');

new PerformanceObserver((list) => console.log(list.getEntries().map(({ name }) => name))).observe({
  entryTypes: ['mark', 'measure'],
});
performance.mark('b', { startTime: 5 });
performance.mark('a', { startTime: 2, detail: { n: 1 } });
console.log(
  performance.measure('span', 'a', 'b').duration,
  performance.measure('back', { end: 'b', duration: 1 }).startTime,
);
console.log(performance.getEntriesByName('a')[0].toJSON(), performance.eventLoopUtilization());
performance.clearMarks('a');
console.log(performance.getEntriesByType('mark').length);

const histogram = createHistogram();
for (const value of [1, 2, 3, 1_000_000]) histogram.record(value);
console.log(histogram.count, histogram.min, histogram.max, histogram.mean, histogram.percentile(50));

const delay = monitorEventLoopDelay({ resolution: 1 });
console.log(delay.enable(), delay.enable());
const poll = setInterval(() => {
  if (delay.count === 0) return;
  clearInterval(poll);
  console.log(delay.disable(), delay.min > 0, performance.eventLoopUtilization().utilization <= 1);
}, 1);
