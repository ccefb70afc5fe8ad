// Values of which each new worker gets a copy.

/** @type {Map<unknown, unknown>} */
const entries = require.loaded('internal/worker/inside') ? require('internal/worker/inside').given.entries : new Map();

/** @param {unknown} key */
function getEnvironmentData(key) {
  return entries.get(key);
}

/** @param {unknown} key @param {unknown} value */
function setEnvironmentData(key, value) {
  if (value === undefined) entries.delete(key);
  else entries.set(key, value);
}

module.exports = { entries, getEnvironmentData, setEnvironmentData };
