const path = require('path');
const { attempt } = require('../../helpers/attempt.cjs');

process.cwd = () => '/work';
for (const flavor of [path.posix, path.win32]) {
  for (const text of ['', '/a//b/../c.tar.gz/', '../.hidden', '//host/share/x', 'C:rel\\..\\..', 'a/../C:/x']) {
    console.log(
      JSON.stringify([
        flavor.normalize(text),
        flavor.resolve(text),
        flavor.dirname(text),
        flavor.isAbsolute(text),
        flavor.parse(text),
      ]),
    );
  }
  console.log(
    flavor.join('a', '', '../..', 'b/'),
    flavor.relative('/a/B/c', '/a/b/d'),
    flavor.basename('/x/y.js', '.js'),
  );
  console.log(
    flavor.format({ dir: 'd', name: 'n', ext: 'e' }),
    flavor.toNamespacedPath('c:/x'),
    flavor.matchesGlob('a/b.js', '**/*.js'),
  );
}
attempt(() => path.resolve('a', 1));
