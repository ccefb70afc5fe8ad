/**
 * Calls `work` on every item, with at most `width` calls unsettled at a time.
 * @template Item
 * @param {Iterable<Item>} items
 * @param {number} width
 * @param {(item: Item) => Promise<unknown>} work
 */
async function together(items, width, work) {
  const waiting = Iterator.from(items);
  const lane = async () => {
    for (const item of waiting) await work(item);
  };
  await Promise.all(Array.from({ length: width }, lane));
}

module.exports = { together };
