// Calls, arithmetic, arrays and objects, with no help from the runtime.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));

function countPrimes(limit) {
  const composite = Array.from({ length: limit }, () => false);
  let count = 0;
  for (let n = 2; n < limit; n++) {
    if (composite[n]) continue;
    count++;
    for (let multiple = n * 2; multiple < limit; multiple += n) composite[multiple] = true;
  }
  return count;
}

function walk(steps) {
  let point = { x: 0, y: 0 };
  for (let i = 0; i < steps; i++) point = { x: (point.y + i) % 1000, y: point.x + 1 };
  return point.x + point.y;
}

for (let round = 0; round < SCALE; round++) console.log(fibonacci(27), countPrimes(500_000), walk(300_000));
