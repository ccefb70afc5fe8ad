// The callback of a write that `destroy` cuts off comes before later ticks, and nothing is sent.
const http = require('http');
const { listen } = require('../../helpers/raw-http.cjs');

const server = http.createServer((_, res) => {
  res.write('first', (error) => console.log('first', error.code));
  res.destroy();
  res.write('second', (error) => console.log('second', error.code));
  process.nextTick(() => console.log('tick'));
});
listen(server).then((address) => http.get(address).on('error', (error) => {
  console.log(error.message);
  server.close();
}));
