// What frameworks do: swap the prototypes, wrap the methods, subclass in the old style, and use a proxy.
const http = require('http');
const { converse, listen } = require('../../helpers/raw-http.cjs');

const request = Object.create(http.IncomingMessage.prototype, {
  agent: {
    get() {
      return this.headers['user-agent'];
    },
  },
});
const response = Object.assign(Object.create(http.ServerResponse.prototype), {
  send(text) {
    this.statusCode = 202;
    return this.end(text);
  },
});

function OldStyleResponse(req) {
  http.ServerResponse.call(this, req);
}
Object.setPrototypeOf(OldStyleResponse.prototype, http.ServerResponse.prototype);

function answer(req, res) {
  Object.setPrototypeOf(req, request);
  Object.setPrototypeOf(res, response);
  for (const method of ['writeHead', 'end']) {
    const original = res[method];
    res[method] = function (...args) {
      console.log(method, args, this.headersSent);
      if (method === 'writeHead') this.setHeader('Late', 'yes');
      return original.apply(this, args);
    };
  }
  new Proxy(res, {}).setHeader('Proxied', 'yes');
  res.send(req.agent);
}

(async () => {
  for (const options of [{}, { ServerResponse: OldStyleResponse }]) {
    const server = http.createServer(options, answer);
    console.log(JSON.stringify(await converse(await listen(server), 'GET / HTTP/1.0\r\nUser-Agent: me\r\n\r\n')));
    server.close();
  }
})();
