// The queue is not strictly FIFO: waiting lookups share one slot, which goes to the back after each.
// env: UV_THREADPOOL_SIZE=1
const fs = require('fs');
const dns = require('dns');
const { hold } = require('../../helpers/barrier.cjs');
const { say } = require('../../helpers/callbacks.cjs');

const release = hold(1);
dns.lookup('localhost', say('1 lookup'));
dns.lookup('localhost', say('2 lookup'));
fs.stat(__filename, say('3 stat'));
dns.lookup('localhost', say('4 lookup'));
fs.stat(__filename, say('5 stat'));
release();
