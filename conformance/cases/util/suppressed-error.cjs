// An error from disposing shows both of the errors that it stands for.
console.log(Object.assign(new SuppressedError('later', 'first', 'both'), { stack: 'SuppressedError: both' }));
