// The parser that libraries use on sockets of their own.
const { HTTPParser, methods } = require('node:_http_common');

function parse(kind, chunks, answer) {
  const parser = new HTTPParser();
  parser.initialize(kind, {});
  parser[HTTPParser.kOnHeadersComplete] = (major, minor, headers, method, ...rest) => (console.log(major, minor, headers, methods[method], rest), answer);
  parser[HTTPParser.kOnHeaders] = (trailers) => console.log('trailers', trailers);
  parser[HTTPParser.kOnBody] = (piece) => console.log('body', `${piece}`);
  parser[HTTPParser.kOnMessageComplete] = () => console.log('complete');
  for (const chunk of chunks) {
    const result = parser.execute(Buffer.from(chunk));
    console.log('read', result.code ?? result);
  }
  console.log('finish', parser.finish()?.code);
  parser.close();
}

parse(HTTPParser.REQUEST, ['POST /a HTTP/1.1\r\nTransfer-Enco', 'ding: chunked\r\n\r\n2\r\nhi\r\n0\r\nSum: 1\r\n\r\n']);
parse(HTTPParser.REQUEST, ['GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\nnot HTTP']);
parse(HTTPParser.RESPONSE, ['HTTP/1.0 200 Fine\r\n\r\nuntil the end']);
parse(HTTPParser.RESPONSE, ['HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n'], 1);
parse(HTTPParser.RESPONSE, ['HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\ncut']);
