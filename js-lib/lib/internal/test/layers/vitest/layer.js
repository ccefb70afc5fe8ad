// Runs files that were written for vitest.

const { isolatedLayer } = require('internal/test/layers/isolated');
const { checkFile, readConfiguration } = require('internal/test/layers/vitest/settings');

/** @type {LayerFile['createLayer']} */
function createLayer(project, command, configFile) {
  return isolatedLayer(
    () => readConfiguration(project, command, configFile),
    (settings, file) => {
      checkFile(file);
      return require('internal/test/layers/vitest/load').loadFile(project, settings, file);
    },
  );
}

module.exports = { createLayer };
