// An entry module's error is raised from a microtask, a fixed number of them after it was thrown.
process.on('uncaughtException', (error, origin) => console.log(error.message, origin));
process.nextTick(() => console.log('tick'));
[1, 2, 3, 4, 5].reduce((promise, step) => promise.then(() => console.log('microtask', step)), Promise.resolve());
throw new Error('thrown');
