// `process.report`. A report has the parts of Node's that are not about V8 or libuv, and is made only on request.

const { notBuilt } = internalBinding('errors');
const { checkObject, checkString } = internalBinding('validate');

const REPORT_VERSION = 5;

let sequence = 0;

/** The libraries that are mapped into the process. Programs tell glibc from musl by them. */
function sharedObjects() {
  const maps = `${require('fs').readFileSync('/proc/self/maps', 'utf8')}`;
  return [...new Set(maps.match(/\/\S+\.so[.\d]*$/gm))];
}

/** @param {string} event @param {string} trigger @param {string | null} filename @param {unknown} error */
function describe(event, trigger, filename, error = new Error('JavaScript Callstack')) {
  const os = require('os');
  const [message, ...stack] = `${Object(checkObject(error, 'err')).stack}`.split('\n');
  const now = new Date();
  return {
    header: {
      reportVersion: REPORT_VERSION,
      event,
      trigger,
      filename,
      dumpEventTime: now.toISOString().replace(/\.\d+/, ''),
      dumpEventTimeStamp: `${now.getTime()}`,
      processId: process.pid,
      threadId: internalBinding('worker').threadId,
      cwd: process.cwd(),
      commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
      nodejsVersion: process.version,
      glibcVersionRuntime: internalBinding('process').glibcVersion(),
      arch: os.arch(),
      platform: os.platform(),
      componentVersions: { ...process.versions },
      osName: os.type(),
      osRelease: os.release(),
      osVersion: os.version(),
      osMachine: os.machine(),
      host: os.hostname(),
    },
    javascriptStack: { message, stack: stack.map((line) => line.trim()), errorProperties: { ...Object(error) } },
    ...(!report.excludeEnv && { environmentVariables: { ...process.env } }),
    sharedObjects: sharedObjects(),
  };
}

const report = {
  compact: false,
  directory: '',
  filename: '',
  excludeEnv: false,
  excludeNetwork: false,
  signal: 'SIGUSR2',

  /** @param {unknown} [error] */
  getReport: (error) => describe('JavaScript API', 'GetReport', null, error),

  /** @param {unknown} [file] @param {unknown} [error] @returns {string} */
  writeReport(file, error) {
    if (typeof file === 'object' && file !== null) return report.writeReport(undefined, file);
    const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '.');
    const made = `report.${time}.${process.pid}.${internalBinding('worker').threadId}.${`${++sequence}`.padStart(3, '0')}.json`;
    const name = file === undefined ? report.filename || made : checkString(file, 'file');
    const text = `${JSON.stringify(describe('JavaScript API', 'API', name, error), null, report.compact ? 0 : 2)}\n`;
    if (name === 'stdout' || name === 'stderr') process[name].write(text);
    else require('fs').writeFileSync(require('path').resolve(report.directory, name), text);
    return name;
  },
};

for (const name of ['reportOnFatalError', 'reportOnSignal', 'reportOnUncaughtException']) {
  Object.defineProperty(report, name, {
    enumerable: true,
    configurable: true,
    get: () => false,
    set(isOn) {
      if (isOn) throw notBuilt(`process.report.${name}`);
    },
  });
}

module.exports = { report };
