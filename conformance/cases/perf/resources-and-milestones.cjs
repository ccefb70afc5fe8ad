const { attempt } = require('../../helpers/attempt.cjs');

const { nodeTiming } = performance;
console.log(nodeTiming.loopStart, nodeTiming.loopExit, nodeTiming instanceof PerformanceEntry);
console.log(performance.measure('since the start', 'nodeStart').startTime === nodeTiming.nodeStart);
attempt(() => performance.mark('loopStart'));
process.on('exit', () => console.log(nodeTiming.loopExit >= nodeTiming.loopStart, nodeTiming.loopStart > 0));

const timing = { startTime: 1, endTime: 9, encodedBodySize: 10, finalNetworkRequestStartTime: 6 };
const mark = (url) => performance.markResourceTiming(timing, url, 'fetch', globalThis, '', {}, 200);
performance.setResourceTimingBufferSize(1);
performance.addEventListener('resourcetimingbufferfull', () => {
  console.log('full:', performance.getEntriesByType('resource').map((entry) => entry.name));
  setImmediate(() => console.log('then:', performance.getEntriesByType('resource').map((entry) => entry.name)));
});
const { duration, requestStart, transferSize, responseStatus } = mark('first');
console.log(duration, requestStart, transferSize, responseStatus);
mark('second');
