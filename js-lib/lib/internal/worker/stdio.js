// A worker's standard streams, which lead to its parent. `process` asks for each once.
const binding = internalBinding('worker');
const { route } = internalBinding('stdio');
const Readable = require('internal/stream/readable');
const Writable = require('internal/stream/writable');
const { given, holdWrite, ports, tellParent } = require('internal/worker/inside');
const { postBytes, serve } = require('internal/worker/link');

/** After this many bytes, a write waits until the parent has room for more. */
const WINDOW = 64 * 1024;

/** @param {number} fd */
function openOutput(fd) {
  let sent = 0;
  const stream = new Writable({
    write(/** @type {Buffer} */ chunk, /** @type {string} */ _, /** @type {Done} */ callback) {
      sent += chunk.length;
      const waits = sent >= WINDOW && !process._exiting;
      postBytes(ports.control, 'output', chunk, fd, waits);
      if (!waits) return callback();
      sent = 0;
      holdWrite(fd, callback);
    },
    final(/** @type {Done} */ callback) {
      tellParent('output', null, fd);
      callback();
    },
  });
  route(fd, (text) => stream.write(text));
  // What is still queued at the end goes out whether or not there is room.
  process.on('exit', () => holdWrite(fd, undefined));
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
