const fs = require('fs');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);
fs.writeFileSync('file', 'text');
fs.chmodSync('file', '640');
fs.utimesSync('file', new Date(-1500), 2.25);
fs.mkdirSync('folder/inner', { recursive: true });
fs.symlinkSync('folder/inner', 'link');

const stats = fs.statSync('file');
console.log(Object.keys(stats).join(), stats instanceof fs.Stats);
console.log(stats.size, stats.mode.toString(8), stats.atime, stats.mtimeMs, stats.isFile(), stats.isDirectory());
const big = fs.statSync('file', { bigint: true });
console.log(big.constructor.name, big.size, big.mtimeNs, big.mtime, big.isFile());
console.log(fs.lstatSync('link').isSymbolicLink(), fs.statSync('missing', { throwIfNoEntry: false }));
console.log(Object.keys(fs.statfsSync('.')).join());

console.log(fs.readdirSync('.', { withFileTypes: true }), fs.readdirSync('folder', 'buffer'));
const real = fs.realpathSync('.');
// Only the native form looks at the link before it goes up.
console.log(fs.realpathSync('link/..').slice(real.length), fs.realpathSync.native('link/..').slice(real.length));
fs.symlinkSync('loop', 'loop');
fs.realpath('loop', (error) => console.log(error.code));
