// `blob.stream()`.
const { ByteOutlet } = require('internal/web/streams/byte-outlet');

const nextTurn = () => new Promise((resolve) => internalBinding('timers').setImmediate(resolve));

/**
 * A byte stream of a Blob's parts. As in Node, each part after the first takes two turns of the loop, and the end one.
 * @param {BlobPart[]} parts
 */
function outletOfParts(parts) {
  let index = 0;
  /** The file that is being read. @type {AsyncGenerator<Uint8Array, void> | undefined} */
  let file;

  /** @returns {Promise<void> | void} */
  const next = () => {
    if (index === parts.length) return outlet.end();
    const part = parts[index];
    if (part instanceof Uint8Array) {
      index++;
      return outlet.enqueue(new Uint8Array(part));
    }
    return (file ??= part.chunks()).next().then(({ value }) => {
      if (value) return outlet.enqueue(value);
      file = undefined;
      index++;
      return outlet.isOpen ? next() : undefined;
    });
  };
  const pull = () => {
    if (index === 0 || file) return next();
    const waited = index < parts.length ? nextTurn().then(nextTurn) : nextTurn();
    return waited.then(() => (outlet.isOpen ? next() : undefined));
  };
  const outlet = new ByteOutlet({ pull, cancel: () => file?.return() });
  return outlet.start();
}

module.exports = { outletOfParts };
