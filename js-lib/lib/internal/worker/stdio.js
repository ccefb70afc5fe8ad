// A worker's standard streams, which lead to its parent. `process` asks for each once.

const binding = internalBinding('worker');
const { route } = internalBinding('stdio');
const Readable = require('internal/stream/readable');
const Writable = require('internal/stream/writable');
const { given, ports, tellParent } = require('internal/worker/inside');
const { serve } = require('internal/worker/link');

/** @param {number} fd */
function openOutput(fd) {
  const stream = new Writable({
    write(/** @type {Buffer} */ chunk, /** @type {string} */ _, /** @type {Function} */ callback) {
      // A copy, since cloning a view would send the whole slab behind it.
      const bytes = new Uint8Array(chunk);
      binding.post(ports.control, ['output', fd, bytes], [bytes.buffer]);
      callback();
    },
    final(/** @type {Function} */ callback) {
      tellParent('output', fd, null);
      callback();
    },
  });
  route(fd, (/** @type {string} */ text) => stream.write(text));
  return stream;
}

/** It holds the loop only while it is being read. Each read lets the parent's next write through. */
function openInput() {
  let owesAnswer = false;
  const stream = new Readable({
    read() {
      binding.setRef(ports.input, true);
      if (owesAnswer) binding.post(ports.input, ['taken']);
      owesAnswer = false;
    },
  });
  if (!given.hasInput) stream.push(null);
  serve(ports.input, {
    input(/** @type {Uint8Array | null} */ chunk) {
      binding.setRef(ports.input, false);
      owesAnswer = true;
      stream.push(chunk);
    },
  });
  return stream;
}

module.exports = {
  getStdin: openInput,
  getStdout: () => openOutput(1),
  getStderr: () => openOutput(2),
};
