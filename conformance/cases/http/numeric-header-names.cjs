// A key such as 404 is an index to the engine, and a header's name like any other to HTTP.
const http = require('http');

const server = http.createServer((request, response) => {
  console.log(request.headers[1]);
  response.writeHead(200, { 404: 'in the head' });
  response.addTrailers({ 7: 'in the trailers' });
  response.end('body');
});

server.listen(0, '127.0.0.1', () => {
  http.get({ host: '127.0.0.1', port: server.address().port, headers: { 1: 'asked' }, agent: false }, (response) => {
    response.resume().on('end', () => {
      console.log(response.headers[404], response.rawTrailers);
      server.close();
    });
  });
});
