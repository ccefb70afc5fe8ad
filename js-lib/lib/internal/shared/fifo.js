/** A queue whose `shift` takes constant time, which an array's does not on Boa. @template T */
class Fifo {
  /** The queue is the `size` of these from `head` on. Their places are used again. @type {(T | undefined)[]} */
  items = [];
  head = 0;
  size = 0;

  /** @param {T} item */
  push(item) {
    this.items[this.head + this.size++] = item;
  }

  /** The queue must not be empty. */
  peek() {
    return /** @type {T} */ (this.items[this.head]);
  }

  /** Nor here. */
  shift() {
    const item = /** @type {T} */ (this.items[this.head]);
    this.items[this.head++] = undefined;
    this.size--;
    if (this.head > 32 && this.head >= this.size) {
      this.items = this.items.slice(this.head, this.head + this.size);
      this.head = 0;
    } else if (this.size === 0) {
      this.head = 0;
    }
    return item;
  }
}

module.exports = Fifo;
