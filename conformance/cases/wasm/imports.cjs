// WebAssembly files as ES modules, as instances and as sources.
const { show, showRun, tree } = require('../../helpers/tree.cjs');

const sized = (bytes) => [bytes.length, ...bytes];
const name = (text) => sized([...Buffer.from(text)]);
const section = (id, ...entries) => [id, ...sized([entries.length, ...entries.flat()])];
const binary = (...sections) => Buffer.from([0, 97, 115, 109, 1, 0, 0, 0, ...sections.flat()]);
const [I32, EXTERNREF] = [0x7f, 0x6f];

/** Exports as `exported` a function that passes its argument to the one that it imports. */
const relay = (from, imported, exported, parameter = I32) =>
  binary(
    section(1, [0x60, 1, parameter, 1, I32]),
    section(2, [...name(from), ...name(imported), 0, 0]),
    section(3, [0]),
    section(7, [...name(exported), 0, 1]),
    section(10, sized([0, 0x20, 0, 0x10, 0, 0x0b])),
  );
const counter = binary(section(6, [I32, 1, 0x41, 7, 0x0b]), section(7, [...name('count'), 3, 0]));
const sharesBoth = binary(
  section(2, [...name('./counter.wasm'), ...name('count'), 3, I32, 1], [...name('./other.wasm'), ...name('count'), 3, I32, 1]),
  section(7, [...name('default'), 3, 1]),
);

const { loadModule } = tree({
  'package.json': { type: 'module' },
  'host.js': 'console.log("host runs"); export const double = (n) => n * 2',
  'relay.wasm': relay('./host.js', 'double', 'an "odd" name'),
  'never.wasm': relay('./absent.js', 'double', 'f'),
  'wrong.wasm': relay('./host.js', 'absent', 'f'),
  'reserved.wasm': relay('./host.js', 'double', 'wasm:f'),
  'strings.wasm': relay('wasm:js-string', 'length', 'lengthOf', EXTERNREF),
  'counter.wasm': counter,
  'other.wasm': counter,
  'both.wasm': sharesBoth,
  'no-extension': counter,
  'broken.wasm': 'text',
  'sources.js': `import source never from './never.wasm';
    export default [never === await import.source('./never.wasm'), WebAssembly.Module.imports(never)];`,
  'no-source.js': "import source host from './host.js'",
});

(async () => {
  await show('relay', async () => (await loadModule('./relay.wasm'))['an "odd" name'](21));
  await show('strings', async () => (await loadModule('./strings.wasm')).lengthOf('four'));
  for (const file of ['counter.wasm', 'both.wasm', 'no-extension', 'sources.js', 'reserved.wasm', 'never.wasm']) {
    await show(file, () => loadModule(`./${file}`));
  }
  for (const file of ['wrong.wasm', 'broken.wasm', 'no-source.js']) {
    await loadModule(`./${file}`).catch((error) => console.log(file, error.name, error.code));
  }
  await show('data', () => loadModule(`data:application/wasm;base64,${counter.toString('base64')}`));
  showRun('relay.wasm');
})();
