// A warning is an error that is emitted on a tick.
process.on('warning', ({ name, message, code, detail }) => console.log(name, message, code, detail));
process.emitWarning('plain');
process.emitWarning('typed', 'DeprecationWarning', 'DEP0');
process.emitWarning('detailed', { type: 'Custom', detail: 'more' });
process.emitWarning(new RangeError('an error'));
process.nextTick(() => console.log('tick'));
console.log('first');
