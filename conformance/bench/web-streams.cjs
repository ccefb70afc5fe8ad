// Small chunks from a web stream, through a transform, to a `for await` loop.
let left = 50_000 * Number(process.env.BENCH_SCALE ?? 1);
const source = new ReadableStream({ pull: (controller) => (left-- > 0 ? controller.enqueue(left) : controller.close()) });
const double = new TransformStream({ transform: (value, controller) => controller.enqueue(value * 2) });

(async () => {
  let sum = 0;
  for await (const value of source.pipeThrough(double)) sum += value;
  console.log(sum);
})();
