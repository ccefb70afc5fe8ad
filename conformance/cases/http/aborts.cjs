// What each side sees when the other leaves in the middle of a message.
const http = require('http');
const { listen } = require('../../helpers/raw-http.cjs');
const { once } = require('events');

function record(emitters) {
  const seen = [];
  const closes = Object.entries(emitters).map(([name, emitter]) => {
    for (const event of ['abort', 'aborted', 'error', 'close']) {
      emitter.on(event, (error) => seen.push([name, event, error?.code].join(' ').trim()));
    }
    return new Promise((resolve) => emitter.on('close', resolve));
  });
  return Promise.all(closes).then(() => seen.join(', '));
}

const server = http.createServer();
listen(server).then(async (address) => {
  const start = async (options) => {
    const client = http.request({ ...address, method: 'POST', ...options });
    client.write('unfinished');
    const [req, res] = await once(server, 'request');
    return { client, req, res };
  };

  const controller = new AbortController();
  let { client, req, res } = await start({ signal: controller.signal });
  const sides = [record({ client }), record({ req, res })];
  controller.abort();
  console.log(await Promise.all(sides));

  ({ client, res } = await start());
  res.write('unfinished');
  const [answer] = await once(client, 'response');
  const side = record({ client, answer });
  res.destroy();
  console.log(await side);

  ({ client, req } = await start());
  req.socket.end();
  console.log(await record({ client }));
  server.close();
});
