// A server that looks at its request, waits for its end, and answers with JSON.
const server = require('http').createServer((req, res) => {
  req.resume().on('end', () => {
    res.setHeader('Content-Type', 'application/json');
    res.end(JSON.stringify({ url: req.url, host: req.headers.host }));
  });
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
