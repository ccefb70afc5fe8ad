// Reading `.env` files into `process.env`.

const fs = require('fs');
const { parseEnv } = require('util');

const binding = internalBinding('process');

/** Later files win over earlier ones, and the environment over all of them. @param {(string | URL | Buffer)[]} paths */
function load(paths) {
  const texts = paths.map((path) => fs.readFileSync(path, 'utf8').replace(/^\uFEFF/, ''));
  const variables = Object.assign({}, ...texts.map((text) => parseEnv(text)));
  for (const [name, value] of Object.entries(variables)) {
    if (!Object.hasOwn(process.env, name)) process.env[name] = value;
  }
}

/** @param {string | URL | Buffer} [path] */
function loadEnvFile(path) {
  binding.refuseInWorker('process.loadEnvFile()');
  if (typeof path === 'number')
    throw internalBinding('errors').invalidArgType('path', ['string', 'Buffer', 'URL'], path);
  load([path ?? '.env']);
}

function loadFromFlags() {
  const optional = binding.flagValues('--env-file-if-exists').filter((path) => fs.existsSync(path));
  load([...binding.flagValues('--env-file'), ...optional]);
}

module.exports = { loadEnvFile, loadFromFlags };
