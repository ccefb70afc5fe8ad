// A proxy agent rewrites the head of a request that has already been ended.
const http = require('http');
const { listen } = require('../../helpers/raw-http.cjs');

const server = http.createServer(async (req, res) => {
  console.log(req.url, req.headers.via, `${await req.toArray()}`);
  res.end();
  server.close();
});

listen(server).then((address) => {
  const req = http.request({ ...address, method: 'PUT', agent: false }).end('body');
  req._header = null;
  req.path = 'http://origin/';
  req.setHeader('Via', 'proxy');
  req._implicitHeader();
  const [first] = req.outputData;
  first.data = req._header + first.data.substring(first.data.indexOf('\r\n\r\n') + 4);
});
