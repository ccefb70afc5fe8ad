// A labelled break closes the iterators of the loops that it crosses, and outer loops keep their own.
function* named(name) { try { yield 1; yield 2; } finally { console.log('closed', name); } }
for (const round of ['first', 'second']) {
  search: for (const row of named('rows')) for (const cell of named('cells')) if (row === cell) break search;
  block: { for (const key in { a: 1, b: 2 }) if (key) break block; }
  console.log(round);
}
