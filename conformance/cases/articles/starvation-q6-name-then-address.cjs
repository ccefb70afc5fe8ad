// resolve4 and the call to its address get through; the call by name still waits.
const { hold, observe } = require('../../helpers/barrier.cjs');
const { get, serve } = require('../../helpers/http.cjs');
const { nameServer } = require('../../helpers/name-server.cjs');

nameServer((resolver, socket) => serve(async (port, server) => {
  let answer;
  const answered = new Promise((resolve) => { answer = resolve; });
  await observe(hold(4), {
    resolve4: (done) => resolver.resolve4('localhost', (err, found) => { done(err); answer(found[0]); }),
    'by name': (done) => answered.then(() => get({ host: 'localhost', port }, done)),
    'by address': (done) => answered.then((host) => get({ host, port }, done)),
  }, ['resolve4', 'by address']);
  server.close();
  socket.close();
}));
