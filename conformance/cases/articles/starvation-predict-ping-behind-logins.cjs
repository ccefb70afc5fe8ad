// Opening prediction: a request to a host name, made after 44 scrypt jobs, lands after 41 or more of them.
const { get, serve } = require('../../helpers/http.cjs');
const { check } = require('../../helpers/jobs.cjs');

let checks = 0;
serve((port, server) => {
  for (let i = 0; i < 44; i++) check(() => checks++);
  get({ host: 'localhost', port }, () => server.close());
}, () => console.log('at least 41 checks came first:', checks >= 41));
process.on('exit', () => console.log('checks:', checks));
