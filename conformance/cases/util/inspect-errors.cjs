Error.stackTraceLimit = 0;
class ParseError extends TypeError {}
class Named extends Error {
  name = 'Renamed';
}
const withFrames = (error, count) => {
  error.stack += Array.from({ length: count }, (_, line) => `\n    at step (file.js:${line + 1}:1)`).join('');
  return error;
};

console.log(new ParseError('class'), new Named('name'), Object.assign(new Error('fields'), { code: 'E_X' }));
console.log(new AggregateError([new RangeError('inner')], 'outer', { cause: 'why' }));
console.log({ nested: withFrames(new Error('indented'), 1) });
console.log(withFrames(new Error('effect', { cause: withFrames(new Error('cause'), 6) }), 6));
