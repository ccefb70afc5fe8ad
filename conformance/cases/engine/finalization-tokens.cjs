// A registry finds each of many tokens again, and symbols serve as targets and tokens.
const registry = new FinalizationRegistry(() => {});
const tokens = Array.from({ length: 500 }, (_, i) => (i % 5 ? {} : Symbol(i)));
for (const token of [...tokens, ...tokens]) registry.register(token, 'held', token);
const unregisterAll = () => tokens.filter((token) => registry.unregister(token)).length;
console.log(unregisterAll(), unregisterAll(), new WeakRef(tokens[0]).deref());

const refusals = [
  () => registry.register(1),
  () => registry.register(Symbol.for('a')),
  () => registry.register(tokens[0], tokens[0]),
  () => registry.register({}, 1, null),
  () => registry.unregister(),
  () => new WeakRef(1),
];
for (const refusal of refusals) {
  try {
    refusal();
  } catch (error) {
    console.log(`${error}`);
  }
}
