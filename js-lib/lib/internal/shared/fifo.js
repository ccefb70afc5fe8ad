/** A queue whose `shift` takes constant time, which an array's does not on Boa. @template T */
class Fifo {
  /** Those before `head` have been taken. @type {(T | undefined)[]} */
  items = [];
  head = 0;

  get size() {
    return this.items.length - this.head;
  }

  /** @param {T} item */
  push(item) {
    this.items.push(item);
  }

  /** The queue must not be empty. */
  peek() {
    return /** @type {T} */ (this.items[this.head]);
  }

  shift() {
    const item = /** @type {T} */ (this.items[this.head]);
    this.items[this.head++] = undefined;
    if (this.head * 2 >= this.items.length) {
      this.items = this.items.slice(this.head);
      this.head = 0;
    }
    return item;
  }
}

module.exports = Fifo;
