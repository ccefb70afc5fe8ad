// What fetch publishes for tracers, which add a header of their own.
const { subscribe } = require('node:diagnostics_channel');
const { withServer } = require('../../helpers/web.cjs');

for (const name of ['request:create', 'client:sendHeaders', 'request:bodySent', 'request:headers', 'request:trailers', 'request:error']) {
  subscribe(`undici:${name}`, (message) => {
    const { request, response } = message;
    console.log(name, Object.keys(message), request.method, request.path, request.completed, response?.statusCode);
    if (name === 'request:create') request.addHeader('traceparent', 'added');
  });
}

const answer = (request, response) =>
  request.resume().on('end', () => (request.url === '/cut' ? response.destroy() : response.end(request.headers.traceparent)));

withServer(answer, async (url) => {
  console.log(await (await fetch(new URL('/a?b', url))).text());
  console.log(await (await fetch(url, { method: 'POST', body: new Blob(['x']).stream(), duplex: 'half' })).text());
  await fetch(new URL('/cut', url)).catch((error) => console.log(error.message));
});
