// Headers, Request, Response and FormData, and fetching what needs no network.
const { report } = require('../../helpers/web.cjs');

const url = 'http://example.test/';

function form() {
  const data = new FormData();
  data.append('a"b', 'one\ntwo');
  data.append('file', new Blob([Uint8Array.of(0, 13, 10, 255)], { type: 'a/b' }), 'é.bin');
  data.append('twice', 1);
  data.append('twice', 2);
  data.set('twice', 3);
  return data;
}

const actions = [
  () => [...new Headers([['B', ' 1 '], ['set-cookie', 'x'], ['b', '2'], ['Set-Cookie', 'y'], ['cookie', 'c'], ['cookie', 'd']])],
  () => new Headers({ b: 1, A: 2 }),
  () => new Headers({ 'a b': 1 }),
  () => new Headers({ a: 'x\r\nInjected: y' }),
  () => new Headers({ a: '€' }),
  () => new Headers([['a']]),
  () => Response.error().headers.set('a', 'b'),
  () => new Request(url, { method: 'post', body: new URLSearchParams({ a: 'b c' }), redirect: 'manual' }),
  () => new Request('/relative'),
  () => new Request(url, { body: 'a' }),
  () => new Request(url, { method: 'POST', body: new ReadableStream() }),
  async function takesTheBody() {
    const first = new Request(url, { method: 'PUT', body: ReadableStream.from([Uint8Array.of(97)]), duplex: 'half' });
    const second = new Request(first);
    return [first.bodyUsed, await second.clone().text(), await second.text()];
  },
  () => Response.json({ a: 1 }, { status: 201 }),
  () => new Response('', { status: 204 }),
  () => Response.redirect(url, 200),
  () => new Response('\ufeff{"a":1}').json(),
  () => new Response('a', { headers: { 'content-type': 'Text/HTML; Charset=X, text/html' } }).blob(),
  async function readTwice() {
    const response = new Response('a');
    console.log(await response.text(), response.bodyUsed, response.body.locked);
    return response.text();
  },
  async function roundTrip() {
    const entries = [...(await new Response(form()).formData())];
    return Promise.all(entries.map(async ([name, value]) => [name, value.name ?? value, value.type, await value.bytes?.()]));
  },
  () => new Response('?a=1&b=%C3%A9+', { headers: { 'content-type': 'application/x-www-form-urlencoded' } }).formData(),
  () => new Response('a').formData(),
  () => fetch('data:text/HTML;Charset=x;base64,YQ').then(async (response) => [response.headers, await response.text()]),
  () => fetch('data:,a%20b#c').then(async (response) => [response.url, await response.text()]),
  () => fetch(URL.createObjectURL(new Blob(['abc']))).then((response) => response.text()),
  () => fetch('data:;base64,Y'),
  () => fetch('other:thing'),
  () => structuredClone(new Response()),
  () => new URL('data:a b ?query').href,
  () => require('util').isDeepStrictEqual(new Blob(['a']), new Blob(['bc'])),
  () => fetch('data:,a', { signal: AbortSignal.abort() }),
];

(async () => {
  for (const [index, action] of actions.entries()) await report(index, action);
})();
