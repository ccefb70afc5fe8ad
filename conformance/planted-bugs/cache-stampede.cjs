// The cache is filled only when the load ends, so a second caller can start a second load.
const fs = require('fs').promises;
const { fixed, file, expect } = require('../helpers/planted-bug.cjs');

const settings = file('settings.json', '{}');
let cached;
let loads = 0;

function load() {
  loads++;
  return fs.readFile(settings, 'utf8');
}

async function getSettings() {
  if (fixed) return (cached ??= load());
  return (cached ??= await load());
}

getSettings();
setTimeout(() => getSettings().then(() => expect(loads, 1, 'loads')), 10);
