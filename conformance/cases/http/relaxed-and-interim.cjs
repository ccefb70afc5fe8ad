// Control bytes in values under each `httpValidation`, interim responses, and a request's signal.
const http = require('http');
const { converse, listen } = require('../../helpers/raw-http.cjs');

async function serve(options, listener, text) {
  const server = http.createServer(options, listener);
  console.log(JSON.stringify(await converse(await listen(server), text)));
  server.close();
}

(async () => {
  for (const httpValidation of ['strict', 'relaxed', 'insecure']) {
    console.log(
      httpValidation,
      http.isValidHeaderValue('\x01', httpValidation === 'relaxed' ? { httpValidation } : {}),
    );
    for (const text of ['GET / HTTP/1.0\r\nA: \x01\r\n\r\n', 'GET / HTTP/1.0\nA: b\n\n']) {
      await serve({ httpValidation }, (req, res) => res.setHeader('A', req.headers.a).end(), text);
    }
  }
  await serve(
    {},
    (req, res) => {
      res.writeInformation(110, ['A', 'b']);
      req.signal.addEventListener('abort', () => console.log('signal', req.signal.reason.name));
      res.destroy();
    },
    'GET / HTTP/1.0\r\n\r\n',
  );
})();
