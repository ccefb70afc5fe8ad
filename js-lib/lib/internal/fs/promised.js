// The parts of `fs/promises` that go by another name in their own file.

/** @param {() => (...args: never[]) => unknown} load @returns {(...args: unknown[]) => unknown} */
const deferred =
  (load) =>
  (...args) =>
    Reflect.apply(load(), undefined, args);

module.exports = {
  cp: deferred(() => require('internal/fs/copy').cpPromise),
  glob: deferred(() => require('internal/fs/glob').globIterator),
  mkdtempDisposable: deferred(() => require('internal/fs/remove').mkdtempDisposable),
  opendir: deferred(() => require('internal/fs/dir').opendirPromise),
  rm: deferred(() => require('internal/fs/remove').rmPromise),
  watch: deferred(() => require('internal/fs/watch').watchIterator),
};
