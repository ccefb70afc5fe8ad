// env: NODE_OPTIONS=--experimental-eventsource --no-warnings
// Events split across chunks, reconnecting with the last id, and a response that ends it all.
const http = require('node:http');

const answers = [
  ['\uFEFFretry: 1\r\n: a comment\ndata: one\r\ndata:  two\r\n\r\nevent: named\nid: 7\nda', 'ta\n\ndata: never ended\n'],
  ['data: again\n\n'],
];
const server = http.createServer((request, response) => {
  console.log('request', request.headers.accept, request.headers['last-event-id']);
  const chunks = answers.shift();
  response.writeHead(chunks ? 200 : 204, { 'content-type': 'text/event-stream', connection: 'close' });
  for (const chunk of chunks ?? []) response.write(chunk);
  response.end();
});

server.listen(0, '127.0.0.1', () => {
  const source = new EventSource(`http://127.0.0.1:${server.address().port}/`);
  const show = (event) => console.log(event.type, source.readyState, JSON.stringify([event.data, event.lastEventId]));
  for (const type of ['open', 'message', 'named', 'error']) source.addEventListener(type, show);
  source.onerror = () => source.readyState === EventSource.CLOSED && server.close();
});
