const { inspect } = require('util');

class Box {
  constructor(content) {
    this.content = content;
  }

  [inspect.custom](depth, options, show) {
    return depth < 0
      ? options.stylize('[Box]', 'special')
      : `Box<\n${show(this.content, { ...options, depth: depth - 1 })}>`;
  }
}
console.log({ box: new Box(new Box(new Box(1))) });
console.log({ [inspect.custom]: () => ({ stands: 'in' }) }, Box.prototype);
console.log(inspect(new Box(1), { customInspect: false }));
