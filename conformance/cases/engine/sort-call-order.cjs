// A comparator is called with the same pairs in the same order as on V8, however long the array.
let seed = 1;
const random = (below) => (seed = (seed * 75) % 65537) % below;
const layouts = {
  shuffled: () => random(1000),
  'few values': () => random(3),
  'nearly sorted': (i) => (random(20) ? i : random(1000)),
  'long runs': (i) => (i % 170) * (i % 510 < 340 ? 1 : -1) + (i >> 6),
};
const comparators = [(a, b) => a - b, (a, b) => (random(10) ? a - b : b - a)];

for (const [name, make] of Object.entries(layouts)) {
  const hashes = [64, 300, 900].flatMap((length) =>
    comparators.map((compare) => {
      let hash = 0;
      const note = (value) => (hash = (hash * 31 + value) % 1000003);
      const values = Array.from({ length }, (_, i) => make(i));
      values.sort((a, b) => (note(a), note(b), compare(a, b))).forEach(note);
      return hash;
    }),
  );
  console.log(name, ...hashes);
}
