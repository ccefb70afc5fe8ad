// An object can be converted while its own toString or valueOf runs.
const money = {
  valueOf() {
    return 1250;
  },
  toString() {
    return `$${(this / 100).toFixed(2)}`;
  },
};
const kinds = [{}, Object.create(null), [], () => {}, new Map(), new Date(0), new Proxy({}, {})];
console.log(kinds.map((object) => `${Object.assign(object, money)}`).join(' '));

let depth = 0;
const countdown = { valueOf: () => (++depth < 4 ? countdown + 1 : 0) };
console.log(countdown * 2);
