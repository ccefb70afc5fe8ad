// A request that is ended before any of it has been sent reaches its socket in one write.
const http = require('http');

const server = http.createServer((req, res) => req.resume().on('end', () => res.end()));

function countWrites(method, body) {
  return new Promise((resolve) => {
    let writes = 0;
    const req = http.request({ host: '127.0.0.1', port: server.address().port, method, agent: false }, (res) => {
      res.resume().on('end', () => resolve(writes));
    });
    req.on('socket', (socket) => {
      const { write } = socket;
      socket.write = function (...args) {
        writes++;
        return write.apply(this, args);
      };
    });
    req.end(body);
  });
}

server.listen(0, '127.0.0.1', async () => {
  console.log(await countWrites('GET'), await countWrites('POST'), await countWrites('POST', 'ping'));
  server.close();
});
