// Different kinds of pool job share one first-in first-out queue.
// env: UV_THREADPOOL_SIZE=1
const fs = require('fs');
const crypto = require('crypto');
const dns = require('dns');
const { hold } = require('../../helpers/barrier.cjs');
const { say } = require('../../helpers/callbacks.cjs');

const release = hold(1);
crypto.pbkdf2('key', 'salt', 20000, 16, 'sha256', say('1 pbkdf2'));
fs.stat(__filename, say('2 stat'));
dns.lookup('localhost', say('3 lookup'));
crypto.randomBytes(8, say('4 randomBytes'));
fs.access(__filename, say('5 access'));
release();
