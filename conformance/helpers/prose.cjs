/** Bytes that compress about as well as text does, the same on every runtime and cheap to make. */
module.exports = function prose(length) {
  let state = 1;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  const words = Array.from({ length: 1000 }, () => below(36 ** (2 + below(5))).toString(36));
  // The pattern repeats further apart than deflate can see.
  return Buffer.alloc(length, Array.from({ length: 12_000 }, () => words[below(1 + below(1000))]).join(' '));
};
