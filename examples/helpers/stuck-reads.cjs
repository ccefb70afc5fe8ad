// Stands in for a disk or a network mount that has stopped answering.
const { execFileSync } = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');

/**
 * Starts `count` reads of a named pipe that nobody writes to. Each holds a pool thread until the returned function
 * is called.
 */
function startStuckReads(count) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'stuck-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true }));
  const pipe = path.join(folder, 'pipe');
  execFileSync('mkfifo', [pipe]);

  // Holding both ends lets every read start. Each then blocks until there is a byte for it.
  const fd = fs.openSync(pipe, 'r+');
  for (let i = 0; i < count; i++) fs.read(fd, Buffer.alloc(1), 0, 1, null, () => {});
  return () => fs.writeSync(fd, Buffer.alloc(count));
}

module.exports = { startStuckReads };
