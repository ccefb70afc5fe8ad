// Byte-order marks, CRLF, shebangs and names in any script.
const { show, tree } = require('../../helpers/tree.cjs');

const { load, loadModule } = tree({
  'mark.js': '\uFEFFmodule.exports = "é"',
  'mark.mjs': '\uFEFFexport default "é"',
  'mark.json': '\uFEFF{\r\n"a": 1\r\n}',
  'marked/package.json': '\uFEFF{"main": "x.js"}\r\n',
  'marked/x.js': '#!/usr/bin/env node\r\nmodule.exports = `a\r\nb`// no final newline',
  'shebang.mjs': '#!/usr/bin/env node\r\nexport default 1',
  'año 新 #1%.mjs': 'export default import.meta.filename',
  'latin1.js': Buffer.from('module.exports = "\xe9"', 'latin1'),
});

(async () => {
  for (const request of ['./mark.js', './mark.json', './marked', './latin1.js'])
    await show(request, () => load(request));
  await show('odd name', () => load('./año 新 #1%.mjs').default);
  for (const file of ['mark.mjs', 'shebang.mjs', 'año 新 #1%.mjs']) {
    await show(file, async () => (await loadModule(`./${encodeURIComponent(file)}`)).default);
  }
})();
