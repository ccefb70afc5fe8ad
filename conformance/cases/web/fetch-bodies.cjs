// Bodies that are compressed, endless, cancelled or aborted, and credentials across a redirect.
const { once } = require('events');
const https = require('https');
const zlib = require('zlib');
const { identity } = require('../../helpers/tls.cjs');
const { report, withServer } = require('../../helpers/web.cjs');

const TEXT = 'some text, '.repeat(30_000);
const ENCODED = {
  gzip: () => zlib.gzipSync(TEXT),
  deflate: () => zlib.deflateSync(TEXT),
  Deflate: () => zlib.deflateRawSync(TEXT),
  br: () => zlib.brotliCompressSync(TEXT, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 1 } }),
  zstd: () => zlib.zstdCompressSync(TEXT),
  'deflate, gzip': () => zlib.gzipSync(zlib.deflateSync(TEXT)),
  unknown: () => TEXT,
};

let last;
function answer(request, response) {
  const { coding, location } = request.headers;
  last = response;
  if (coding) response.setHeader('content-encoding', coding).end(ENCODED[coding]());
  else if (request.url === '/away') response.writeHead(302, { location }).end();
  else if (request.url === '/who') response.end(`${request.headers.authorization} ${request.headers.cookie}`);
  else if (request.url === '/echo') request.pipe(response);
  else if (request.url === '/endless') response.write('start');
  else response.emit('asked');
}

withServer(answer, async (url, server) => {
  for (const coding in ENCODED) {
    await report(coding, async () => (await (await fetch(url, { headers: { coding } })).text()) === TEXT);
  }
  await report('echo, by clones', async () => {
    const response = await fetch(`${url}/echo`, { method: 'POST', body: new Blob([TEXT, TEXT]).stream(), duplex: 'half' });
    return (await Promise.all([response.clone().text(), response.text()])).map((text) => text === TEXT + TEXT);
  });
  await report('into a view', async () => {
    const { body } = await fetch(`${url}/echo`, { method: 'POST', body: 'abc' });
    const reader = body.getReader({ mode: 'byob' });
    return [await reader.read(new Uint8Array(2)), await reader.read(new Uint8Array(2)), await reader.read(new Uint8Array(2))];
  });
  await report('cancel closes the connection', async () => {
    const response = await fetch(`${url}/endless`);
    await Promise.all([once(last, 'close'), response.body.cancel()]);
  });
  await report('abort before the head', () => {
    const controller = new AbortController();
    server.once('request', () => controller.abort());
    return fetch(`${url}/silent`, { signal: controller.signal });
  });
  await report('abort in the body', async () => {
    const controller = new AbortController();
    const reading = (await fetch(`${url}/endless`, { signal: controller.signal })).text();
    controller.abort(new Error('enough'));
    return reading;
  });
  await report('failing upload', () => {
    const body = new ReadableStream({ pull: (controller) => controller.error(new Error('no more')) });
    return fetch(`${url}/silent`, { method: 'POST', body, duplex: 'half' });
  });
  await withServer(answer, async (other) => {
    for (const [label, origin] of [['same origin', url], ['other origin', other]]) {
      const headers = { authorization: 'secret', cookie: 'crumb', location: `${origin}/who` };
      await report(label, async () => (await fetch(`${url}/away`, { headers })).text());
    }
  });
  const untrusted = (other) => report('untrusted', () => fetch(other.replace('http', 'https')).catch((error) => error.cause.code));
  await withServer(answer, untrusted, https.createServer(identity('self-signed')));
});
