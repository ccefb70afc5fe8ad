// The second promise has no handler while the first is awaited.
const fs = require('fs').promises;
const { fixed, file } = require('../helpers/planted-bug.cjs');

async function loadBoth() {
  const defaults = fs.stat(file('defaults', '{}'));
  const overrides = fs.stat(file('missing'));
  return fixed ? Promise.all([defaults, overrides]) : [await defaults, await overrides];
}

loadBoth().catch(() => console.log('no overrides'));
