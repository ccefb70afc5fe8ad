// The parts of `fs/promises` that go by another name in their own file.

/**
 * @param {string} file
 * @param {string} name
 */
const from =
  (file, name) =>
  (/** @type {unknown[]} */ ...args) =>
    require(`internal/fs/${file}`)[name](...args);

module.exports = {
  cp: from('copy', 'cpPromise'),
  glob: from('glob', 'globIterator'),
  mkdtempDisposable: from('remove', 'mkdtempDisposable'),
  opendir: from('dir', 'opendirPromise'),
  rm: from('remove', 'rmPromise'),
  watch: from('watch', 'watchIterator'),
};
