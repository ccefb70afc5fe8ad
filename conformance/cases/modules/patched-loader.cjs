// Tools replace the loader's steps, and each replacement is called.
const Module = require('module');
const { root, show, tree } = require('../../helpers/tree.cjs');

const { load } = tree({ 'a.js': 'module.exports = "VALUE"', 'b.txt': 'text', 'throws.js': 'throw new Error("no")' });

const { _load, _resolveFilename } = Module;
const { _compile } = Module.prototype;
Module._load = (request, ...rest) => (request === 'virtual' ? 'made up' : _load(request, ...rest));
Module._resolveFilename = (request, ...rest) => _resolveFilename(request.replace('@', root), ...rest);
Module.prototype._compile = function (text, file) {
  return _compile.call(this, text.replace('VALUE', 'compiled'), file);
};
load.extensions['.txt'] = (module, file) => (module.exports = require('fs').readFileSync(file, 'utf8'));

show('load', () => load('virtual'));
show('resolve and compile', () => load('@/a'));
show('extension', () => load('./b'));
load.cache[load.resolve('./a')].exports = 'from the cache';
show('cache', () => load('./a'));
delete load.cache[load.resolve('./a')];
show('reloaded', () => load('./a'));
show('throws', () => load('./throws'));
show('not kept', () => load.resolve('./throws') in load.cache);
show('main', () => [require.main === module, module.id, module.loaded, module.parent]);
