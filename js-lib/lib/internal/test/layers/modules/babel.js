// minode does not run Babel. That is sound only where Babel would do no more than minode's own compiler does.

const { listOf, readJson, unsupported } = require('internal/test/layers/project');
const { loadConfig } = require('internal/test/layers/modules/config-file');

const FILES = ['babel.config', '.babelrc'].flatMap((stem) => ['js', 'cjs', 'mjs', 'json'].map((extension) => `${stem}.${extension}`));
/** Those that compile types, JSX or standard syntax away, and the one that counts coverage. */
const HARMLESS = /(^|\/)(babel-)?(preset-)?(env|typescript|react|jest)(\/|$)|(^|\/|plugin-)(syntax|transform|proposal)-(?!flow|decorators|pipeline)|istanbul/;

/** @param {BabelConfig | undefined} config @returns {unknown[]} */
function stepsOf(config) {
  if (!config) return [];
  const own = [...listOf(config.presets), ...listOf(config.plugins)].filter(Boolean).map((step) => listOf(step)[0]);
  return [...own, ...stepsOf(config.env?.[process.env.NODE_ENV ?? '']), ...listOf(config.overrides).flatMap(stepsOf)];
}

/** @param {TestProject} project */
async function checkBabel(project) {
  const file = project.find([...FILES, '.babelrc']);
  const { NODE_ENV: mode = 'development' } = process.env;
  const ignore = () => {};
  const api = {
    cache: Object.assign(ignore, { forever: ignore, never: ignore, using: ignore, invalidate: ignore }),
    caller: ignore,
    assertVersion: ignore,
    env: (/** @type {unknown} */ wanted) => (wanted === undefined ? mode : typeof wanted === 'function' ? wanted(mode) : listOf(wanted).includes(mode)),
  };
  const config = !file ? project.manifest.babel : file.endsWith('rc') ? readJson(file) : await loadConfig(file, () => undefined, api);
  const lacking = stepsOf(/** @type {BabelConfig} */ (config)).find((step) => typeof step !== 'string' || !HARMLESS.test(step));
  if (lacking) throw unsupported(typeof lacking === 'string' ? `Babel's '${lacking}'` : 'a Babel plugin', file ?? 'package.json');
}

module.exports = { checkBabel };
