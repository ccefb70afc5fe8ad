// A temporary file is removed while its upload may not have opened it yet.
const fs = require('fs').promises;
const { fixed, file } = require('../helpers/planted-bug.cjs');

async function handle(name) {
  const upload = fs.readFile(name);
  if (fixed) await upload;
  await fs.unlink(name);
  await upload;
}

handle(file('upload', 'picture'));
