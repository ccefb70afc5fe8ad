// The work of the fetch benchmarks.
const { withServer } = require('./web.cjs');

/** Fetches a small body `count` times, `lanes` at a time, and prints a sum of the answers. */
function load(count, lanes) {
  let started = 0;
  let sum = 0;
  const answer = (_, response) => response.setHeader('content-type', 'application/json').end('{"value":1}');
  return withServer(answer, async (url) => {
    async function lane() {
      while (started++ < count) {
        const { value } = await (await fetch(url)).json();
        sum += value;
      }
    }
    await Promise.all(Array.from({ length: lanes }, lane));
    console.log(sum);
  });
}

module.exports = { load };
