// A body that waits for 100 Continue, and trailers and repeated headers in both directions.
const http = require('http');
const { listen } = require('../../helpers/raw-http.cjs');

const server = http.createServer().on('checkContinue', async (req, res) => {
  res.writeContinue();
  console.log('server', `${await req.toArray()}`, req.headers.many, req.headersDistinct.many, req.trailers);
  res.setHeader('Set-Cookie', ['a', 'b']).setHeader('ETag', ['kept', 'dropped']).write('answer');
  res.addTrailers([
    ['Sum', 1],
    ['sum', 2],
  ]);
  res.end();
});

listen(server).then((address) => {
  const req = http.request({
    ...address,
    method: 'PUT',
    agent: false,
    headers: { Expect: '100-continue', Many: [1, 2] },
  });
  req.on('information', ({ statusCode }) => console.log('information', statusCode));
  req.on('continue', () => (req.addTrailers({ Done: 'yes' }), req.end('question')));
  req.on('response', async (res) => {
    console.log('client', res.headers['set-cookie'], res.headers.etag, res.trailers);
    console.log('client', `${await res.toArray()}`, res.trailers, res.rawTrailers);
    server.close();
  });
});
