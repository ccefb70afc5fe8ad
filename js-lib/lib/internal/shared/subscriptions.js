/** Listeners that are added one by one and removed together. */
class Subscriptions {
  /** Each source, event and listener in turn. @type {any[]} */
  entries = [];

  /** @param {Emitter} source @param {string | symbol} event @param {Function} listener */
  on(source, event, listener) {
    source.on(event, listener);
    this.track(source, event, listener);
  }

  /**
   * Takes charge of a listener that was added in another way.
   * @param {object} source an emitter or an event target @param {string | symbol} event @param {Function} listener
   */
  track(source, event, listener) {
    this.entries.push(source, event, listener);
  }

  clear() {
    const { entries } = this;
    this.entries = [];
    for (let index = 0; index < entries.length; index += 3) {
      const source = entries[index];
      const remove = source.removeListener ?? source.removeEventListener;
      remove?.call(source, entries[index + 1], entries[index + 2]);
    }
  }
}

module.exports = Subscriptions;
