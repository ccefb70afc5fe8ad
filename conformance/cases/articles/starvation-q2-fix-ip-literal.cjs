// An IP literal needs no lookup, so the call arrives before 10 of the 44 checks.
const { get, serve } = require('../../helpers/http.cjs');
const { check } = require('../../helpers/jobs.cjs');

let checks = 0;
let measuring = false;
serve((port, server) => get({ host: '127.0.0.1', port }, () => { // this first call only warms the code up
  measuring = true;
  for (let i = 0; i < 44; i++) check(() => checks++);
  get({ host: '127.0.0.1', port }, () => server.close());
}), () => measuring && console.log('arrived before 10 checks:', checks < 10));
