// What the programs with a planted bug share. Each runs with its bug by default, and as its corrected twin with the argument `fixed`.
const fs = require('fs');
const path = require('path');
const { dir } = require('./scratch.cjs');

const fixed = process.argv[2] === 'fixed';

/** The path of a scratch file, which is written first if `content` is given. */
function file(name, content) {
  if (content !== undefined) fs.writeFileSync(path.join(dir, name), content);
  return path.join(dir, name);
}

function expect(actual, expected, what) {
  if (actual !== expected) throw new Error(`${what}: expected ${expected}, got ${actual}`);
}

module.exports = { fixed, file, expect };
