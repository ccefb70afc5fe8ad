// Runs files that were written for jest.

const { isolatedLayer } = require('internal/test/layers/isolated');
const { checkFile, readConfiguration } = require('internal/test/layers/jest/settings');

/** @type {LayerFile['createLayer']} */
function createLayer(project, command, configFile) {
  return isolatedLayer(
    () => readConfiguration(project, command, configFile),
    (settings, file) => {
      checkFile(file);
      return require('internal/test/layers/jest/load').loadFile(project, settings, file);
    },
  );
}

module.exports = { createLayer };
