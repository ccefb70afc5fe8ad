// The pool stops at 1024 threads, and their idle stacks cost address space, not gigabytes of RAM. Needs /proc.
// env: UV_THREADPOOL_SIZE=2000
const fs = require('fs');
const { threadCount } = require('../../helpers/jobs.cjs');

const before = threadCount();
const rss = process.memoryUsage().rss;
fs.stat(__filename, () => {});
console.log('threads added:', threadCount() - before);
console.log('resident growth under 256 MiB:', process.memoryUsage().rss - rss < 256 * 2 ** 20);
