// Lays out files in a scratch folder, and reports what loading them gives.
const { spawnSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const { createRequire } = require('module');
const { dir } = require('./scratch.cjs');

const root = fs.realpathSync(dir);

/** Writes each file; an object is written as JSON. Returns a `require` and an `import` that start from the folder. */
function tree(files) {
  for (const [name, content] of Object.entries({
    'importer.cjs': 'module.exports = (...a) => import(a[0], a[1])',
    ...files,
  })) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  }
  const load = createRequire(path.join(root, 'main.cjs'));
  return { load, loadModule: load('./importer.cjs') };
}

/** Prints what `work` returns or throws, with the scratch folder as `~`. */
async function show(label, work) {
  let text;
  try {
    text = require('util').inspect(await work(), { breakLength: Infinity });
  } catch (error) {
    text = `${error.name} ${error.code}: ${error.message.split('\n')[0]}`;
  }
  console.log(`${label}: ${text}`.replaceAll(root, '~'));
}

/** Prints what the run printed, the code of the error that it died of, and its exit code. */
function showRun(...args) {
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  const code = status === 0 ? '' : (/\[(ERR_\w+)\]/.exec(stderr)?.[1] ?? '');
  console.log(`${args.join(' ')} => ${stdout.replaceAll(root, '').trim()} ${code} (${status})`);
}

module.exports = { root, show, showRun, tree };
