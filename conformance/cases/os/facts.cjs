const os = require('os');
const { attempt } = require('../../helpers/attempt.cjs');

process.env.TMPDIR = '/scratch/';
process.env.HOME = '/home/someone';
console.log(os.tmpdir(), os.homedir(), JSON.stringify(os.EOL), os.devNull, `${os.type}`);
console.log(
  os.totalmem() >= os.freemem(),
  os.freemem() > 0,
  os.uptime() > 0,
  os.loadavg().length,
  os.availableParallelism() > 0,
);
console.log(Object.keys(os.cpus()[0].times), os.userInfo().uid === process.geteuid());
console.log(os.networkInterfaces().lo.find(({ family }) => family === 'IPv4'));
console.log(os.constants.signals.SIGTERM, os.constants.errno.ENOENT);
attempt(() => os.getPriority(-1));
attempt(() => os.setPriority(20));
