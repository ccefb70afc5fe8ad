const { notBuilt } = internalBinding('errors');

/** Works with or without `new`. */
function spec() {
  return new (require('internal/test/reporters/spec').SpecReporter)();
}

function lcov() {
  throw notBuilt('Code coverage');
}

module.exports = {
  get dot() {
    return require('internal/test/reporters/dot').dot;
  },
  get junit() {
    return require('internal/test/reporters/junit').junit;
  },
  spec,
  get tap() {
    return require('internal/test/reporters/tap').tap;
  },
  lcov,
};
Object.defineProperties(module.exports, { spec: { writable: false }, lcov: { writable: false } });
