// Arguments at which the C library's last digit is not V8's.
const samples = {
  sin: 18.030685725636168,
  cos: 8.050057258480255,
  tan: 0.44333423508486447,
  asin: 0.9610548945893789,
  acos: 0.26591438113987187,
  atan: 0.42069743406991356,
  sinh: 1.1346013942428872,
  cosh: 13.65860519635426,
  asinh: 16.040326112900082,
  acosh: 2.9775047874904725,
  atanh: 0.4827781889973107,
  exp: 14.78481760005691,
  expm1: 15.58876858818753,
  log: 5.26868310071001,
  log2: 1.2732485501436743,
};
const edges = [0, -0, 2, -2, Infinity, -Infinity, NaN, undefined];
for (const [name, sample] of Object.entries(samples)) console.log(name, ...[sample, ...edges].map((x) => Math[name](x)));
console.log(Math.exp(1) === Math.E, Math.atan2(4.835123068110609, 16.225620767206706));
for (const y of edges) console.log(...edges.map((x) => Math.atan2(y, x)));
