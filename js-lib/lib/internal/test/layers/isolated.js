// What jest and vitest have in common: each file runs by itself, with the settings of the part of the project that it is in.

const path = require('path');
const { once, selectFiles, settingError } = require('internal/test/layers/project');

/**
 * @template {{ listFiles(): string[] }} Settings
 * @param {() => Promise<Configuration<Settings>>} read
 * @param {(settings: Settings, file: string) => Promise<void>} loadFile
 */
function isolatedLayer(read, loadFile) {
  const configuration = once(read);
  /** @type {LayerCore} */
  const layer = {
    sharesProcess: false,
    forcesExit: true,
    async findFiles(patterns) {
      const { parts, runsOneAtATime } = await configuration();
      layer.runsOneAtATime = runsOneAtATime;
      return selectFiles(patterns, () => [...new Set(parts.flatMap((part) => part.listFiles()))]);
    },
    setUp: async () => (await configuration()).setUp(),
    async load([file, ...others]) {
      if (others.length > 0) throw settingError("Each file of jest's or vitest's needs a process of its own. Name one file.");
      const { parts } = await configuration();
      const owners = parts.length === 1 ? parts : parts.filter((part) => part.listFiles().includes(file));
      if (owners.length !== 1) {
        throw settingError(`${path.relative('', file)} is in ${owners.length} of the configuration's projects. minode runs a file that is in exactly one.`);
      }
      await loadFile(owners[0], file);
    },
  };
  return layer;
}

module.exports = { isolatedLayer };
