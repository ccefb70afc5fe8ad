// Signals made, listened to and aborted.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);

let aborted = 0;
const count = () => aborted++;
for (let i = 0; i < 20_000 * SCALE; i++) {
  const controller = new AbortController();
  controller.signal.addEventListener('abort', count);
  controller.abort('done');
}
console.log(aborted);
