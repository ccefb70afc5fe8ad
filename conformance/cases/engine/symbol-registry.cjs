// `Symbol.for` gives one symbol for a key, in every context and to the runtime's own code.
const symbol = Symbol.for('key');
console.log(symbol === Symbol.for('k' + 'ey'), symbol === require('vm').runInNewContext('Symbol.for("key")'));
console.log([symbol, Symbol('key'), Symbol.iterator, Symbol.for(), Symbol.for('')].map(Symbol.keyFor));
console.log(require('util').promisify.custom in setTimeout, require('util').inspect.custom in Buffer.prototype);
for (const misuse of [() => Symbol.keyFor('key'), () => Symbol.for(symbol), () => new WeakSet().add(symbol)]) {
  try {
    misuse();
  } catch (error) {
    console.log(error.name);
  }
}
