// With 16 threads the lookup still waits for 29 or more of the 44 checks.
// env: UV_THREADPOOL_SIZE=16
const { get, serve } = require('../../helpers/http.cjs');
const { check } = require('../../helpers/jobs.cjs');

let checks = 0;
serve((port, server) => {
  for (let i = 0; i < 44; i++) check(() => checks++);
  get({ host: 'localhost', port }, () => server.close());
}, () => console.log('at least 29 checks came first:', checks >= 29));
