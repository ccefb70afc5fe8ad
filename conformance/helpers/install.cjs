// Installs the pinned packages of a check, outside the checkout.
const fs = require('fs');
const path = require('path');
const { run } = require('./measure.cjs');

/**
 * Does nothing if `folder` already has them.
 * @param {string} source has the `package.json` and its lockfile
 * @param {string} folder
 */
module.exports = function install(source, folder) {
  const lockfile = fs.readFileSync(path.join(source, 'package-lock.json'), 'utf8');
  const stamp = path.join(folder, 'node_modules/.installed-from');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === lockfile) return;
  for (const name of ['package.json', 'package-lock.json']) fs.cpSync(path.join(source, name), path.join(folder, name));
  const { status } = run('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder, stdio: 'inherit' });
  if (status !== 0) throw new Error(`npm could not install the packages in ${folder}`);
  fs.writeFileSync(stamp, lockfile);
};
