// Five threads with four stuck leaves one, so all 30 pbkdf2 jobs precede the lookup.
// env: UV_THREADPOOL_SIZE=5
const crypto = require('crypto');
const dns = require('dns');
const { hold } = require('../../helpers/barrier.cjs');

const release = hold(4);
let checks = 0;
for (let i = 0; i < 30; i++) crypto.pbkdf2('key', 'salt', 2000, 16, 'sha256', () => checks++);
const watchdog = setTimeout(() => { console.log('stuck'); release(); }, 2000);
dns.lookup('localhost', () => {
  console.log('checks before the lookup:', checks);
  clearTimeout(watchdog);
  release();
});
