// Asynchronous disposal, suppressed errors and the stack classes.
const failing = (name) => ({ [Symbol.dispose]() { throw new Error(name); } });
try { using resource = failing('dispose'); throw new Error(`body ${typeof resource}`); } catch (error) {
  console.log(error.name, error.error.message, error.suppressed.message);
}
(async () => {
  for (await using step of [{ async [Symbol.asyncDispose]() { console.log('step disposed'); } }, null]) console.log(step !== null);
  await using stack = new AsyncDisposableStack();
  stack.defer(() => console.log('deferred'));
  stack.adopt('adopted', console.log);
  return stack.disposed;
})().then(console.log);
