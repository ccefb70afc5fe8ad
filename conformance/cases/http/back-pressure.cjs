// A writer is told to wait while the reader is paused, in small pieces or large, and nothing is lost.
const http = require('http');
const { listen } = require('../../helpers/raw-http.cjs');
const { once } = require('events');

const TOTAL = 16 << 20;
const server = http.createServer();

listen(server).then(async (address) => {
  for (const size of [1 << 12, 1 << 17]) {
    const client = http.get({ ...address, agent: false });
    const answered = once(client, 'response');
    const [, res] = await once(server, 'request');
    let written = size;
    while (res.write(Buffer.alloc(size, 'a'))) written += size;
    console.log(
      size,
      'asked to wait:',
      res.writableNeedDrain,
      'within twice the mark:',
      written <= 2 * res.writableHighWaterMark,
    );
    const received = answered.then(([answer]) => answer.reduce((total, chunk) => total + chunk.length, 0));
    await once(res, 'drain');
    for (; written < TOTAL; written += size) {
      if (!res.write(Buffer.alloc(size, 'a'))) await once(res, 'drain');
    }
    res.end();
    console.log(size, 'received', await received);
  }
  server.close();
});
