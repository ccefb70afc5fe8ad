// Routing, request bodies, static files, compression and error handling, seen from a client on loopback.
const { once } = require('events');
const fs = require('fs');
const http = require('http');
const { buffer } = require('stream/consumers');
const zlib = require('zlib');
const compression = require('compression');
const express = require('express');
const { dir } = require('../../../helpers/scratch.cjs');

const DECODERS = { br: zlib.brotliDecompressSync, deflate: zlib.inflateSync, gzip: zlib.gunzipSync };
const JSON_TYPE = { 'content-type': 'application/json' };
const FILES = { 'index.html': '<h1>Grüße</h1>', 'long.txt': 'a line of text\n'.repeat(10_000), '.hidden': 'no' };
const MODIFIED = new Date('2020-02-03T04:05:06Z');

for (const [name, text] of Object.entries(FILES)) {
  fs.writeFileSync(`${dir}/${name}`, text);
  fs.utimesSync(`${dir}/${name}`, MODIFIED, MODIFIED);
}

const birds = express.Router({ mergeParams: true });
birds.param('bird', (req, res, next, bird) => (bird === 'dodo' ? res.sendStatus(410) : next()));
birds.get('/:bird', (req, res) => res.json({ ...req.params, base: req.baseUrl, path: req.path }));

const app = express().set('env', 'test').set('query parser', 'extended');
app.use(compression(), express.json({ limit: '1kb' }), express.urlencoded({ extended: true }), express.text());
app.use('/static', express.static(dir, { maxAge: '1d' }));
app.use('/places/:place/birds', birds);
app.get('/', (req, res) => res.send('Hello World'));
app.get('/query', (req, res) => res.json({ query: req.query, ip: req.ip, host: req.hostname, secure: req.secure }));
app.get('/files/*rest', (req, res) => res.json(req.params));
app.post('/echo', (req, res) => res.status(201).json({ body: req.body }));
app.get('/cookie', (req, res) => res.cookie('a', 'b c', { httpOnly: true }).cookie('d', { e: 1 }).redirect('/'));
app.get('/format', (req, res) => res.format({ text: () => res.send('text'), json: () => res.json('json') }));
app.get('/download', (req, res) => res.download(`${dir}/index.html`, 'grüße.html'));
app.get('/piped', (req, res) => fs.createReadStream(`${dir}/long.txt`).pipe(res.type('text')));
app.get('/events', (req, res) => {
  res.type('text').write('first ');
  res.flush();
  setImmediate(() => res.end('second'));
});
app.get('/rejects', async () => {
  throw new RangeError('from a handler');
});
app.use((error, req, res, _next) => res.status(error.status ?? 500).json([error.name, error.type, error.message]));

async function show(method, path, headers = {}, body = undefined) {
  const request = http.request({ host: '127.0.0.1', port: server.address().port, method, path, headers }).end(body);
  const [response] = await once(request, 'response');
  const decode = DECODERS[response.headers['content-encoding']] ?? ((bytes) => bytes);
  const text = decode(await buffer(response)).toString();
  const { date: _date, ...steady } = response.headers;
  console.log(method, path, response.statusCode, response.statusMessage, steady, text.length, text.slice(0, 200));
  return response;
}

const server = app.listen(0, '127.0.0.1', async () => {
  const { headers } = await show('GET', '/');
  await show('GET', '/', { 'if-none-match': headers.etag });
  for (const method of ['HEAD', 'OPTIONS', 'DELETE']) await show(method, '/');
  for (const bird of ['wren', 'dodo', '%E2%82%AC', '%E2']) await show('GET', `/places/fen/birds/${bird}`);
  for (const path of ['/query?a[b]=1&c=2&c=3', '/files/a/b.c', '/cookie', '/download', '/rejects'])
    await show('GET', path);
  for (const accept of ['application/json', 'text/*', 'image/png']) await show('GET', '/format', { accept });

  for (const body of ['{"name":"Zoë","list":[1,null]}', '{"name":', `["${'x'.repeat(2000)}"]`]) {
    await show('POST', '/echo', JSON_TYPE, body);
  }
  await show('POST', '/echo', { ...JSON_TYPE, 'content-encoding': 'gzip' }, zlib.gzipSync('{"packed":true}'));
  await show('POST', '/echo', { ...JSON_TYPE, 'content-encoding': 'gzip' }, 'not gzip');
  await show('POST', '/echo', { 'content-type': 'application/x-www-form-urlencoded' }, 'a[0]=x+y&b=%C3%A9');
  await show('POST', '/echo', { 'content-type': 'text/plain; charset=koi8-r' }, Buffer.from([0xc4, 0xc1]));

  for (const name of ['', '/', '/.hidden', '/missing', '/long.txt']) await show('GET', `/static${name}`);
  for (const range of ['bytes=2-5', 'bytes=999999-']) await show('GET', '/static/long.txt', { range });
  await show('GET', '/static/index.html', { 'if-modified-since': MODIFIED.toUTCString() });
  for (const encoding of Object.keys(DECODERS)) {
    for (const path of ['/static/long.txt', '/piped', '/events'])
      await show('GET', path, { 'accept-encoding': encoding });
  }
  server.close(() => console.log('closed'));
});
