// By host name, the call cannot arrive before 10 of the 44 checks.
const { get, serve } = require('../../helpers/http.cjs');
const { check } = require('../../helpers/jobs.cjs');

let checks = 0;
serve((port, server) => {
  for (let i = 0; i < 44; i++) check(() => checks++);
  get({ host: 'localhost', port }, () => server.close());
}, () => console.log('arrived before 10 checks:', checks < 10));
