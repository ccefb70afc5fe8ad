// Stand-ins for the parts of Node that minode lacks. They can be imported and tested against, and throw when used.

const { notBuilt } = internalBinding('errors');

/** A function, or a class, that throws. @param {string} path such as `inspector.open` @param {number} [length] */
function missing(path, length = 0) {
  function refuse() {
    throw notBuilt(path);
  }
  return Object.defineProperties(refuse, { name: { value: path.split('.').at(-1) }, length: { value: length } });
}

/** Such a function for each of `names`, which spaces divide. @param {string} owner @param {string} names */
const missingAll = (owner, names) => Object.fromEntries(names.split(' ').map((name) => [name, missing(`${owner}.${name}`)]));

/** @param {string} path @param {string} methods @param {Function} [parent] */
function missingClass(path, methods, parent = Object) {
  const refuse = missing(path);
  Object.setPrototypeOf(Object.assign(refuse.prototype, missingAll(path, methods)), parent.prototype);
  return refuse;
}

module.exports = { missing, missingAll, missingClass };
