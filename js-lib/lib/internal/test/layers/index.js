// Decides which runner a project's tests were written for, and gives the layer that runs such tests on the test tree.

const { requestedModules } = internalBinding('module');
const { CONFIG_FILES, Project, isFile, readText } = require('internal/test/layers/project');
const { applyEnvironment, runnerCommands } = require('internal/test/layers/script');

/** @type {Map<string, SuiteKind>} */
const KINDS_BY_IMPORT = new Map([['node:test', 'node'], ['vitest', 'vitest'], ['@jest/globals', 'jest'], ['mocha', 'mocha']]);
const KINDS = /** @type {const} */ (['vitest', 'jest', 'mocha']);

/** The runner that a file imports, if any. @param {string} file */
function kindOfFile(file) {
  const text = readText(file);
  if (!/node:test|vitest|@jest\/globals|mocha/.test(text)) return undefined;
  return requestedModules(text, file).map((id) => KINDS_BY_IMPORT.get(id)).find(Boolean);
}

/** @param {InstanceType<typeof Project>} project */
function kindOfProject(project) {
  const { manifest } = project;
  const packages = { ...manifest.dependencies, ...manifest.devDependencies };
  return KINDS.find((kind) => project.find(CONFIG_FILES[kind]) || kind in manifest) ?? KINDS.find((kind) => kind in packages);
}

/** The layer for the tests that `patterns` name. Those for `node:test` need none. @param {string[]} patterns */
function detect(patterns) {
  const project = new Project();
  const commands = runnerCommands(project.manifest);
  const imported = patterns.filter(isFile).map(kindOfFile);
  const isUnanimous = imported.length === patterns.length && new Set(imported).size === 1;
  const kind =
    (isUnanimous ? imported[0] : undefined) ??
    (commands.find((command) => command.kind !== 'node') ?? commands[0])?.kind ??
    kindOfProject(project) ??
    imported.find((kind) => kind && kind !== 'node');
  if (kind === undefined || kind === 'node') return undefined;

  const command = commands.find((other) => other.kind === kind) ?? { kind, env: {}, lead: [], args: [] };
  applyEnvironment(command);
  const { createLayer } = /** @type {LayerFile} */ (require(`internal/test/layers/${kind}/layer`));
  const owns = (/** @type {string} */ file) => kindOfFile(file) !== 'node';
  return Object.assign(createLayer(project, command, project.find(CONFIG_FILES[kind])), { kind, owns, command });
}

module.exports = { detect };
