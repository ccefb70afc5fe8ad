// What `**` makes of a base of 1, and whom a tag of `super` is called on.
for (const base of [1, -1, '1', 3, 10]) console.log([NaN, undefined, {}, Infinity, '2', 308, -0].map((exponent) => base ** exponent));
const [big, order] = [3n, []];
const operand = (value) => ({ valueOf: () => (order.push(value), value) });
console.log(big ** big, operand(4) ** operand(0.5), order, 3 ** 3 ** 0);

class Base {
  tag = 'instance';
  text() {
    return this.tag;
  }
}
console.log(new (class extends Base { run = () => super.text`x`; })().run());
