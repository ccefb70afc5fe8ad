// An error that leaves a for-in must not disturb the loop around it.
for (const round of [1, 2]) {
  try { for (const key in { a: 1, b: 2 }) throw key; } catch (key) { console.log(round, key); }
}
