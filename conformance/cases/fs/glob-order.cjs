// `glob` finishes with a directory, and then takes those below it from the last to the first.
const fs = require('fs');
const { dir: cwd } = require('../../helpers/scratch.cjs');

for (const file of ['1.js', 'a/3.js', 'a/x/4.js', 'a/y/5.js', 'b/6.js', 'b/z/7.js', 'c/8.js', 'z.js']) {
  fs.mkdirSync(require('path').dirname(`${cwd}/${file}`), { recursive: true });
  fs.writeFileSync(`${cwd}/${file}`, '');
}
(async () => {
  for (const pattern of ['**', '**/*.js', '*/*', '**/', '{a,b}/*', ['b/*', 'a/*'], ['z.js', '1.js'], '**/*']) {
    const later = await Array.fromAsync(fs.promises.glob(pattern, { cwd }));
    console.log(pattern, fs.globSync(pattern, { cwd }).join(' '), `${later}` === `${fs.globSync(pattern, { cwd })}`);
  }
})();
