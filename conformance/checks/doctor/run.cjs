// Has the doctor examine an express, a fastify and a TypeScript server, each with four planted faults and with none.
//   node conformance/checks/doctor/run.cjs [--minode PATH] [--folder PATH] [--only REGEX] [--runs N]
// A comment at the end of a line names the finding that must be on it. No other finding may be given.
//
// With `--minutes N`, it keeps the cured express server busy for that long instead, first alone and then under the
// doctor, and compares their processor time for each request and the memory in each half of the run.
const { spawn } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const http = require('http');
const os = require('os');
const path = require('path');
const { text } = require('stream/consumers');
const { setTimeout: sleep } = require('timers/promises');
const install = require('../../helpers/install.cjs');
const { readOptions, median } = require('../../helpers/measure.cjs');

const APPS = {
  express: ['app.cjs'],
  fastify: ['app.mjs'],
  typescript: ['--experimental-transform-types', '--no-warnings', 'app.mts'],
};
/** How long a request to a stuck route is kept up, and so how long the doctor has seen it stand still. */
const STUCK_MS = 3000;
/** By how much the memory of a flat run's last quarter may pass that of its second. */
const FLAT = 1.1;

const defaults = { folder: path.join(os.homedir(), '.cache/minode/doctor'), only: '', runs: 1, minutes: 0, pause: 0 };
const options = readOptions(defaults);
const folder = path.resolve(options.folder);

const upstream = http.createServer((req, res) => res.end(req.url === '/large' ? Buffer.alloc(8 << 20) : 'small'));
upstream.keepAliveTimeout = 60_000;

async function start(app, twin, tool) {
  const args = [...tool, ...APPS[app], twin, `http://127.0.0.1:${upstream.address().port}`];
  const child = spawn(path.resolve(options.minode), args, { cwd: path.join(folder, app), stdio: ['ignore', 'pipe', 'pipe'] });
  const [port] = await once(tool.length > 0 ? child.stderr : child.stdout, 'data');
  if (!Number(port)) throw new Error(`${app} did not start: ${port}`);
  const get = async (route, signal) => (await fetch(`http://127.0.0.1:${Number(port)}${route}`, { signal })).text();
  const stop = () => child.kill('SIGINT') && text(child.stdout);
  return { pid: child.pid, get, stop };
}

async function visit({ get }) {
  await get('/report');
  // The page is asked for once the first login is over, by when the others are queued.
  const logins = Array.from({ length: 40 }, () => get('/login'));
  await Promise.any(logins);
  await Promise.all([get('/page'), ...logins]);
  for (let count = 0; count < 250; count++) await get('/watch');
  await Promise.all([get('/export', AbortSignal.timeout(STUCK_MS)).catch(() => {}), sleep(STUCK_MS)]);
}

function planted(app) {
  return fs.readdirSync(path.join(folder, app)).flatMap((file) => {
    const lines = fs.readFileSync(path.join(folder, app, file), 'utf8').split('\n');
    return lines.flatMap((line, index) => line.match(/(?<=\S \/\/ )[a-z-]+$/)?.map((kind) => `${kind} ${file}:${index + 1}`) ?? []);
  });
}

async function examine(app, twin) {
  const server = await start(app, twin, ['doctor', '--json']);
  await visit(server);
  const found = JSON.parse(await server.stop()).findings.map(({ kind, at }) => `${kind} ${at}`);
  const wanted = twin === 'planted' ? planted(app) : [];
  const [missed, extra] = [wanted.filter((it) => !found.includes(it)), found.filter((it) => !wanted.includes(it))];
  if (missed.length + extra.length > 0) process.exitCode = 1;
  return { app, twin, named: `${wanted.length - missed.length} of ${wanted.length}`, missed: `${missed}`, extra: `${extra}` };
}

/** The resident megabytes and the processor seconds of a process and its children. */
function usage(pid) {
  const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(usage);
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').map(Number);
  const own = { megabytes: fields[21] / 256, seconds: (fields[11] + fields[12]) / 100 };
  return children.reduce((sum, it) => ({ megabytes: sum.megabytes + it.megabytes, seconds: sum.seconds + it.seconds }), own);
}

async function keepBusy(tool, ms) {
  const server = await start('express', 'cured', tool);
  const [sizes, end, before] = [[], performance.now() + ms, usage(server.pid).seconds];
  const meter = setInterval(() => sizes.push(usage(server.pid).megabytes), ms / 120);
  let requests = 0;
  const client = async () => {
    while (performance.now() < end) {
      await server.get(['/watch', '/page', '/export'][requests++ % 3]);
      if (options.pause) await sleep(options.pause);
    }
  };
  await Promise.all(Array.from({ length: 4 }, client));
  clearInterval(meter);
  const cost = ((usage(server.pid).seconds - before) * 1000) / requests;
  const report = await server.stop();
  const quarter = (index) => Math.round(median(sizes.slice((index * sizes.length) / 4, ((index + 1) * sizes.length) / 4)));
  const findings = report && JSON.parse(report).findings.length;
  return { requests, 'ms each': Number(cost.toFixed(3)), megabytes: [0, 1, 2, 3].map(quarter), findings };
}

async function measure() {
  const ms = options.minutes * 60_000;
  const [plain, doctor] = [await keepBusy([], Math.min(ms, 20_000)), await keepBusy(['doctor', '--json'], ms)];
  const factor = doctor['ms each'] / plain['ms each'];
  console.log({ plain, doctor, factor: Number(factor.toFixed(2)) });
  if (factor > 2 || doctor.megabytes[3] > FLAT * doctor.megabytes[1] || doctor.findings > 0) process.exitCode = 1;
}

async function compare() {
  const rows = [];
  for (const app of Object.keys(APPS).filter((name) => new RegExp(options.only).test(name))) {
    for (let run = 0; run < options.runs; run++) rows.push(await examine(app, 'planted'), await examine(app, 'cured'));
  }
  console.table(rows);
}

install(__dirname, folder);
fs.cpSync(path.join(__dirname, 'apps'), folder, { recursive: true });
upstream.listen(0, '127.0.0.1', async () => {
  await (options.minutes > 0 ? measure() : compare());
  upstream.close().closeAllConnections();
});
