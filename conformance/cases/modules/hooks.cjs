// Synchronous and asynchronous loader hooks: their order, what they may replace, and what they must return.
const { showRun, tree } = require('../../helpers/tree.cjs');

const textHooks = (prefix) => `
  let given;
  ${prefix} function resolve(specifier, context, next) {
    return specifier === 'virtual' ? { url: 'made:up', shortCircuit: true } : next(specifier.replace('@/', './'), context);
  }
  ${prefix} function load(url, context, next) {
    if (url === 'made:up') return { format: 'module', source: 'export default "made up" + ' + given, shortCircuit: true };
    if (!url.endsWith('.txt')) return next(url, context);
    return { format: 'commonjs', source: Buffer.from('module.exports = "text " + typeof require'), shortCircuit: true };
  }`;
tree({
  'note.txt': '',
  'data.json': '{ "a": 1 }',
  'plain.cjs': 'exports.plain = true',
  'app.mjs': `import made from 'virtual'; import note from '@/note.txt'; import { plain } from '@/plain.cjs';
    import data from './data.json' with { type: 'json' };
    console.log(made, note, plain, data, import.meta.resolve('virtual'), (await import('node:path')).sep);`,
  'sync.mjs': `import { registerHooks } from 'module'; ${textHooks('')} registerHooks({ resolve, load });`,
  'async-hooks.mjs': `${textHooks('export async')} export const initialize = (data) => void (given = data);`,
  'async.mjs': "import { register } from 'module'; register('./async-hooks.mjs', import.meta.url, { data: 5 });",
  'order.cjs': `const { registerHooks } = require('module');
    const say = (name) => ({
      resolve: (specifier, context, next) => (console.log(name, specifier, context.conditions[0]), next(specifier)),
      load: (url, context, next) => (console.log(name, url, context.format), next(url)),
    });
    const first = registerHooks(say('first'));
    registerHooks(say('second'));
    require('./plain.cjs');
    first.deregister();
    console.log(require('./data.json'), typeof require('os').cpus);`,
  'forgets.cjs': "require('module').registerHooks({ load: () => ({ source: '' }) }); require('./plain.cjs')",
  'incomplete.mjs': 'export const resolve = (url) => ({ url })',
  'throws.mjs': "export function load() { throw Object.assign(new RangeError('no'), { code: 'MINE' }) }",
  'catches.mjs': "(await import('module')).register('./throws.mjs', import.meta.url); await import('./plain.cjs').catch((error) => console.log(error.name, error.code))",
});

showRun('--import', './sync.mjs', 'app.mjs');
showRun('--import', './sync.mjs', '-p', "require('@/note.txt')");
showRun('--import', './async.mjs', 'app.mjs');
showRun('--experimental-loader', './async-hooks.mjs', 'app.mjs');
for (const file of ['order.cjs', 'forgets.cjs', 'catches.mjs']) showRun(file);
showRun('--experimental-loader', './incomplete.mjs', 'plain.cjs');
