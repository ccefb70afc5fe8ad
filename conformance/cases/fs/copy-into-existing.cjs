// What the sync forms of cp and rm do with links, odd names and files that are already there.
const fs = require('fs');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);
const whole = { recursive: true };
const latin1 = (text) => Buffer.from(text, 'latin1');
for (const folder of ['latin', 'site/assets', 'out', 'shared', 'again']) fs.mkdirSync(folder, whole);

fs.mkdirSync(latin1('latin/d\xe9j\xe0'));
fs.writeFileSync(latin1('latin/d\xe9j\xe0/caf\xe9'), 'a');
fs.symlinkSync(latin1('d\xe9j\xe0'), 'latin/link');
fs.cpSync('latin', 'copy', { ...whole, verbatimSymlinks: true });
console.log('not UTF-8:', fs.readdirSync('copy', 'latin1'), fs.readdirSync('copy/link', 'latin1'));

fs.writeFileSync('site/assets/logo', 'logo');
fs.writeFileSync('site/index', 'new');
fs.writeFileSync('real-index', 'old');
fs.symlinkSync('../shared', 'out/assets');
fs.symlinkSync('../real-index', 'out/index');
fs.cpSync('site', 'out', whole);
console.log('through links:', fs.readdirSync('shared'), fs.readFileSync('real-index', 'utf8'));

fs.writeFileSync('again/index', 'old');
fs.linkSync('again/index', 'twin');
fs.cpSync('site', 'again', whole);
console.log('in place:', fs.readFileSync('twin', 'utf8'));

fs.utimesSync('site/assets', 5, 5);
for (const [name, filter] of [['plain'], ['filtered', () => true]]) {
  fs.cpSync('site', name, { ...whole, preserveTimestamps: true, filter });
  console.log(`${name} keeps a folder's time:`, fs.statSync(`${name}/assets`).mtimeMs === 5000);
}

console.log('below a file:', fs.rmSync('site/index/x', { ...whole, force: true }));
fs.rm('site/index/x', { force: true }, (error) => console.log('in the callback form:', error?.code));
