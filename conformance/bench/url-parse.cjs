// 100,000 request URLs, parsed with `URL` and `querystring`.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const querystring = require('querystring');

let length = 0;
for (let round = 0; round < 100000 * SCALE; round++) {
  const url = new URL(`/users/${round % 100}?sort=name&q=a%20b`, 'https://example.test');
  length += url.pathname.length + url.searchParams.get('q').length + querystring.parse(url.search.slice(1)).sort.length;
}
console.log(length);
