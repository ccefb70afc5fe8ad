const { exposeWebClass } = require('internal/shared/web-class');

class Navigator {
  /** @returns {number} */
  get hardwareConcurrency() {
    return require('os').availableParallelism();
  }

  /** @returns {string} */
  get language() {
    return new Intl.Collator().resolvedOptions().locale;
  }

  /** @returns {string[]} */
  get languages() {
    return [this.language];
  }

  /** @returns {object} */
  get locks() {
    return require('internal/worker/locks').locks;
  }

  /** @returns {string} */
  get platform() {
    return `${require('os').type()} ${require('os').machine()}`;
  }

  /** @returns {string} */
  get userAgent() {
    return `Node.js/${parseInt(process.versions.node, 10)}`;
  }
}

exposeWebClass(Navigator);

module.exports = { Navigator, navigator: new Navigator() };
