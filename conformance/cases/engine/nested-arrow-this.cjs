// `this` that is mentioned only in an arrow function inside another.
const counter = { count: 2, read() { return () => () => this.count; } };
console.log(counter.read()()());
class Secret { #value = 3; read() { return [1].map(() => [1].map(() => this.#value)); } }
console.log(new Secret().read());
