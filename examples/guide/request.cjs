const http = require('http');

function handle(request, response) {
  setImmediate(() => response.end('hello'));
}
const server = http.createServer(handle).listen(0, '127.0.0.1', () => {
  http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (response) => {
    response.on('data', (text) => console.log(String(text)));
    server.close();
  });
});
