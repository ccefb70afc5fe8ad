// Flags that projects pass for the sake of V8 or OpenSSL are accepted, and `--use-env-proxy` takes effect.
const { spawnSync } = require('child_process');

const flags = ['--zero-fill-buffers', '--no-opt', '--v8-pool-size=1', '--disable-sigusr1', '--http-parser=llhttp', '--use-env-proxy'];
const source = 'Boolean(http.globalAgent.options.proxyEnv)';
const env = { HTTP_PROXY: 'http://127.0.0.1:1' };
console.log(spawnSync(process.execPath, [...flags, '-p', source], { env, encoding: 'utf8' }).stdout);
