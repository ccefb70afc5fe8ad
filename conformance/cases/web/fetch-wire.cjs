// What fetch sends, and what it makes of good and bad answers.
const net = require('net');
const { listen } = require('../../helpers/raw-http.cjs');
const { report } = require('../../helpers/web.cjs');

const head = (status, ...fields) => `HTTP/1.1 ${status} Text\r\n${fields.map((field) => `${field}\r\n`).join('')}\r\n`;
const OK = `${head(200, 'connection: close', 'content-length: 1')}a`;
const redirect = (status, location) => head(status, 'connection: close', `location: ${location}`, 'content-length: 0');
const chunks = () => ReadableStream.from([Uint8Array.of(97), Uint8Array.of(98)]);

/** Gives each answer in turn, once a whole request has come. The last is repeated. */
async function exchange(answers, init, showsRequests) {
  const requests = [];
  const server = net.createServer((socket) => {
    let request = '';
    socket.setEncoding('latin1').on('error', () => {}).on('data', (text) => {
      request += text;
      const [fields, body] = request.split(/(?<=\r\n)\r\n(.*)/s);
      const length = Number(/content-length: (\d+)/.exec(fields)?.[1] ?? 0);
      if (/chunked/.test(fields) ? !body.endsWith('0\r\n\r\n') : !(body?.length >= length)) return;
      socket.end(answers[Math.min(requests.push(request), answers.length) - 1], 'latin1');
    });
  });
  const { port } = await listen(server);
  try {
    const response = await fetch(`http://127.0.0.1:${port}/path?query#hash`, init);
    const outcome = [response.status, response.redirected, await response.text()];
    return showsRequests ? requests.join('\n').replaceAll(port, 'PORT').replaceAll('\r\n', '|') : outcome;
  } finally {
    server.close();
  }
}

(async () => {
  const sends = {
    get: [[OK], { headers: { 'X-One': '1', Host: 'ignored', Range: 'bytes=0-' } }],
    head: [[OK], { method: 'HEAD' }],
    'empty post': [[OK], { method: 'POST' }],
    text: [[OK], { method: 'PUT', body: 'é' }],
    blob: [[OK], { method: 'POST', body: new Blob(['a', 'b'], { type: 'a/b' }) }],
    stream: [[OK], { method: 'POST', body: chunks(), duplex: 'half' }],
    'redirect to a get': [[redirect(302, '/next'), OK], { method: 'POST', body: 'a', headers: { authorization: 'kept' } }],
    'redirect with the body': [[redirect(307, '/next'), OK], { method: 'POST', body: new Blob(['a']) }],
  };
  for (const [label, [answers, init]] of Object.entries(sends)) await report(label, () => exchange(answers, init, true));

  const outcomes = {
    'until close': [[`${head(200)}abc`]],
    'early hints': [[head(103) + OK]],
    followed: [[redirect(301, '/next'), OK]],
    manual: [[redirect(301, '/next')], { redirect: 'manual' }],
    'redirect refused': [[redirect(301, '/next')], { redirect: 'error' }],
    'redirect loop': [[redirect(302, '/')]],
    'redirect to data': [[redirect(302, 'data:,a')]],
    'no answer': [['']],
    'not HTTP': [['junk\r\n']],
    'cut short': [[`${head(200, 'content-length: 5')}a`]],
    'bad chunk': [[`${head(200, 'transfer-encoding: chunked')}z`]],
    'huge head': [[head(200, `x: ${'a'.repeat(20000)}`)]],
    'bad gzip': [[`${head(200, 'content-encoding: gzip')}this is not gzip`]],
    'wrong length': [[OK], { method: 'POST', body: 'a', headers: { 'content-length': '5' } }],
    'forbidden header': [[OK], { headers: { 'transfer-encoding': 'chunked' } }],
    'right digest': [[OK], { integrity: 'sha256-ypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs=' }],
    'wrong digest': [[OK], { integrity: 'sha256-YQ==' }],
  };
  for (const [label, [answers, init]] of Object.entries(outcomes)) await report(label, () => exchange(answers, init, false));
})();
