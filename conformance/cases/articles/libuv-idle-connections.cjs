// Two hundred idle connections add no threads and use next to no CPU. Needs /proc.
const { threadCount } = require('../../helpers/jobs.cjs');
const { connections } = require('../../helpers/tcp.cjs');

const before = threadCount();
connections(200, (made) => {
  const cpuBefore = process.cpuUsage();
  setTimeout(() => {
    const { user, system } = process.cpuUsage(cpuBefore);
    console.log('threads added:', threadCount() - before);
    console.log('mostly asleep:', (user + system) / 1000 < 75);
    for (const { client, peer } of made) { client.destroy(); peer.destroy(); }
  }, 150);
});
