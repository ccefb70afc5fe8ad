// The variables that choose the default roots count as they were at launch.
const { execFileSync } = require('child_process');
const fs = require('fs');
const { handshake, identity, pem } = require('../../helpers/tls.cjs');

if (process.argv[2]) {
  const [name, value] = process.argv.slice(3);
  if (value) process.env[name] = value;
  else delete process.env[name];
  handshake(identity('good'), { ca: undefined }).then(({ client }) => console.log(client));
} else {
  const folder = fs.mkdtempSync(`${require('os').tmpdir()}/roots-`);
  const [root, half] = [`${folder}/root.pem`, `${folder}/half.pem`];
  fs.writeFileSync(root, pem('root.crt'));
  fs.writeFileSync(half, `${pem('root.crt')}-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n`);
  const run = (label, env, change = [], flags = []) => {
    const output = execFileSync(process.execPath, [...flags, __filename, 'child', ...change], { env, stdio: 'pipe' });
    console.log(`${label}: ${String(output).trim()}`);
  };
  run('set by the program', {}, ['NODE_EXTRA_CA_CERTS', root]);
  run('deleted by the program', { NODE_EXTRA_CA_CERTS: root }, ['NODE_EXTRA_CA_CERTS']);
  run('the system roots asked for by the program', { SSL_CERT_FILE: root }, ['NODE_USE_SYSTEM_CA', '1']);
  run('a good root before a broken one', { NODE_EXTRA_CA_CERTS: half });
  run('a folder', { SSL_CERT_FILE: '/dev/null', SSL_CERT_DIR: folder }, [], ['--use-system-ca']);
  fs.rmSync(folder, { recursive: true });
}
