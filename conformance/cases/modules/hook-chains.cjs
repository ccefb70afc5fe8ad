// Hooks of `module.register` apply to later hooks and to hooked CommonJS, and `import()` can be traced.
const { register } = require('node:module');
const { pathToFileURL } = require('node:url');
const { root, show, tree } = require('../../helpers/tree.cjs');

const { loadModule } = tree({
  'first.mjs': `
    export const resolve = (specifier, context, next) => next(specifier.replace(/^alias:/, './'), context);
    export async function load(url, context, next) {
      await new Promise(setImmediate);
      if (url.endsWith('.word')) return { format: 'module', source: 'export default "word"', shortCircuit: true };
      if (url.endsWith('moved.mjs')) return { ...await next(url), responseURL: new URL('sub/moved.mjs', url).href };
      if (url.endsWith('given.cjs')) return { format: 'commonjs', source: 'module.exports = require("./a.word")', shortCircuit: true };
      return next(url);
    }`,
  'second.mjs': `
    import early from 'alias:a.word';
    export async function load(url, context, next) {
      if (url.endsWith('bad-next.mjs')) return next('no url');
      if (!url.endsWith('joined.mjs')) return next(url);
      const { default: late } = await import('alias:b.word');
      return { format: 'module', source: 'export default ' + JSON.stringify([early, late, next.name]), shortCircuit: true };
    }`,
  ...Object.fromEntries(['a.word', 'b.word', 'joined.mjs', 'given.cjs', 'bad-next.mjs'].map((name) => [name, ''])),
  'moved.mjs': 'export default import.meta.url',
});

(async () => {
  const parent = pathToFileURL(`${root}/`);
  register('./first.mjs', parent);
  register('alias:second.mjs', parent);
  setImmediate(() => console.log('the loop turns only now'));
  for (const file of ['joined.mjs', 'moved.mjs', 'given.cjs']) await show(file, async () => (await loadModule(`alias:${file}`)).default);
  await loadModule('./bad-next.mjs').catch((error) => console.log(error.code));

  const moments = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
  const handlers = moments.map((moment) => [moment, (trace) => console.log(moment, trace.url, Object.keys(trace))]);
  require('node:diagnostics_channel').tracingChannel('module.import').subscribe(Object.fromEntries(handlers));
  await import('node:path');
  await import('absent').catch(() => {});
})();
