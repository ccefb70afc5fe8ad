// Runs files that were written for mocha, all in one process, since they may share hooks and state.

const path = require('path');
const { isFile, once } = require('internal/test/layers/project');
const { readSettings } = require('internal/test/layers/mocha/settings');

/** @type {LayerFile['createLayer']} */
function createLayer(project, command, configFile) {
  const settings = once(() => readSettings(project, command, configFile));
  /** @type {LayerCore} */
  const layer = {
    sharesProcess: true,
    forcesExit: false,
    async findFiles(patterns) {
      const { listFiles, specs } = await settings();
      const named = patterns.map((pattern) => path.resolve(pattern));
      return named.length > 0 && named.every(isFile) ? named : listFiles(named.length > 0 ? named : specs);
    },
    async load(files) {
      layer.forcesExit = Boolean((await settings()).options.exit);
      await require('internal/test/layers/mocha/load').loadFiles(project, await settings(), files);
    },
  };
  return layer;
}

module.exports = { createLayer };
