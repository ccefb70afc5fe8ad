// Stacks and lookups through a map beside the file, an inline one, and a broken one.
const { showRun, tree } = require('../../helpers/tree.cjs');

const map = { version: 3, sourceRoot: 'src/', sources: ['original.ts'], names: ['make'], mappings: ';AASIA,cACEA' };
const code = "\nconst error = new Error(); console.log(error.stack.match(/\\/[\\w/.]+:\\d+:\\d+/)[0]);\n";
const lookup = `const found = require('module').findSourceMap(__filename);
console.log(found?.payload.sources, found?.findEntry(1, 3), found?.findOrigin(2, 16), process.sourceMapsEnabled);\n`;
tree({
  'beside.cjs': `${code}${lookup}//# sourceMappingURL=maps/beside.map\r\n\r\n`,
  'maps/beside.map': JSON.stringify(map),
  'inline.mjs': `${code}//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`,
  'broken.cjs': `${code}//# sourceMappingURL=broken.cjs`,
  'later.cjs': "process.setSourceMapsEnabled(true); require('./inline.mjs')",
});

for (const file of ['inline.mjs', 'broken.cjs']) showRun('--enable-source-maps', file);
showRun('--enable-source-maps', '-e', "console.log = (...values) => process.stdout.write(JSON.stringify(values)); require('./beside.cjs')");
showRun('beside.cjs');
showRun('later.cjs');
