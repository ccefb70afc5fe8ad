const fs = require('fs');
const path = require('path');
const { dir } = require('../../helpers/scratch.cjs');

process.chdir(dir);
for (const file of [
  'a/b/c.js',
  'a/b/d.ts',
  'a/e.js',
  'a/.hidden/f.js',
  '.rc',
  'g1.txt',
  'g2.txt',
  'g10.txt',
  'x+y.md',
]) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, '');
}

const patterns = [
  '*',
  '.*',
  '**',
  '**/*.js',
  'a/**',
  '*/',
  '**/',
  'a/*/*.{js,ts}',
  'g?.txt',
  'g[!1].txt',
  'g{1..2}.txt',
];
patterns.push(
  'g+([[:digit:]]).txt',
  '!(a|*.txt)',
  'a/@(b|.hidden)/*',
  './a/../g1.txt',
  'x+y.*',
  'missing/**',
  'a/**/b/**/c.js',
);
for (const pattern of patterns) console.log(pattern, '->', fs.globSync(pattern).sort().join(' '));
console.log(
  fs.globSync('**/*.js', { exclude: ['a/b'] }),
  fs.globSync('*', { cwd: 'a', exclude: (name) => name === 'z' }).sort(),
);
console.log(fs.globSync('a/b', { withFileTypes: true }).map((entry) => [entry.name, entry.isDirectory()]));

for (const pattern of ['**', 'a/*', 'a/**/*.js', 'a/b/**', '*.js']) {
  console.log(
    pattern,
    ['a/b', 'a/b/', 'a/b/c.js', 'a/.b', 'c.js'].filter((name) => path.matchesGlob(name, pattern)),
  );
}
try {
  fs.globSync('{a,'.repeat(30_000));
} catch (error) {
  console.log(String(error));
}
Array.fromAsync(fs.promises.glob(['g1*', '*1.txt'])).then((found) => console.log(found.sort()));
