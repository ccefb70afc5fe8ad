// A logger and a cache each make their folder if it is missing. The cache starts a little later.
const fs = require('fs').promises;
const { fixed, file } = require('../helpers/planted-bug.cjs');

async function ensureFolder(name) {
  if (fixed) return fs.mkdir(name, { recursive: true });
  const exists = await fs.access(name).then(() => true, () => false);
  if (!exists) await fs.mkdir(name);
}

ensureFolder(file('data'));
setTimeout(() => ensureFolder(file('data')), 10);
