/**
 * A queue whose `shift` takes constant time, which an array's does not on Boa.
 * @template T
 */
class Fifo {
  /** @type {T[]} */
  items = [];
  head = 0;

  get size() {
    return this.items.length - this.head;
  }

  /** @param {T} item */
  push(item) {
    this.items.push(item);
  }

  peek() {
    return this.items[this.head];
  }

  shift() {
    const item = this.items[this.head];
    this.items[this.head++] = undefined;
    if (this.head * 2 >= this.items.length) {
      this.items = this.items.slice(this.head);
      this.head = 0;
    }
    return item;
  }
}

module.exports = Fifo;
