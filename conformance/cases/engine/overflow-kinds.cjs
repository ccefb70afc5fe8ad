// Recursion reaches thousands of frames, and each kind of overflow can be caught.
const depth = (n) => (n === 0 ? 0 : 1 + depth(n - 1));
console.log(depth(8000));
let nested = [];
for (let i = 0; i < 50_000; i++) nested = [nested];
const ping = () => [1].forEach(pong), pong = () => ping();
const overflows = [
  ping,
  () => ({ get loop() { return this.loop; } }).loop,
  () => { class Endless { constructor() { new Endless(); } } return new Endless(); },
  () => ((self) => self(self))((self) => self(self)),
  () => { const table = [() => table[0]()]; return table[0](); },
  () => JSON.stringify(nested),
  () => String(nested),
  () => nested.flat(Infinity),
];
for (const overflow of overflows) {
  try { overflow(); } catch (error) { console.log(error.name, error.message); }
}
