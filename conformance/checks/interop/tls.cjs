// node conformance/checks/interop/tls.cjs MINODE
//
// Completes TLS 1.2 and 1.3, with an ECDSA and an RSA certificate, between minode and curl, `openssl s_client` and
// Node. Then has minode refuse a wrong name, an expired certificate and an unknown issuer.
const { join } = require('path');
const { check, curl, fetch, payload, run, sha256, withServer } = require('./harness.cjs');

const BYTES = 4 << 20;
const { digest } = payload(BYTES);
const fileOf = (ca) => join(__dirname, '../../helpers/certificates', ca);

function checkClient(label, runtime, port, ca, number) {
  const { down, up, version, code } = fetch(runtime, {
    port,
    ca,
    bytes: BYTES,
    servername: 'localhost',
    maxVersion: `TLSv${number}`,
  });
  check(label, down === digest && up === digest && version === `TLSv${number}`, code);
}

function checkCurl(label, port, ca, number) {
  const address = ['--resolve', `localhost:${port}:127.0.0.1`, `https://localhost:${port}/${BYTES}`];
  check(
    label,
    sha256(curl([`--tlsv${number}`, '--tls-max', number, '--cacert', fileOf(ca), ...address]).stdout) === digest,
  );
}

function checkOpenssl(label, port, ca, number) {
  const verify = ['-CAfile', fileOf(ca), '-verify_return_error', '-verify_hostname', 'localhost'];
  const args = ['s_client', '-quiet', `-tls${number.replace('.', '_')}`, '-connect', `127.0.0.1:${port}`, ...verify];
  const { status, stdout } = run('openssl', args, 'GET /4 HTTP/1.0\r\n\r\n');
  check(label, status === 0 && `${stdout}`.endsWith(`\r\n\r\n${payload(4).body}`));
}

(async () => {
  for (const [kind, identity, ca] of [
    ['ECDSA', 'under-middle', 'root.crt'],
    ['RSA', 'self-signed', 'self-signed.crt'],
  ]) {
    for (const number of ['1.2', '1.3']) {
      const label = (pair) => `TLS ${number}, ${kind}: ${pair}`;
      await withServer('minode', { identity }, (port) => {
        checkCurl(label('curl to minode'), port, ca, number);
        checkOpenssl(label('openssl s_client to minode'), port, ca, number);
        checkClient(label('Node to minode'), 'node', port, ca, number);
      });
      await withServer('node', { identity }, (port) =>
        checkClient(label('minode to Node'), 'minode', port, ca, number),
      );
    }
  }
  for (const [identity, options, expected] of [
    ['good', { servername: 'elsewhere' }, 'ERR_TLS_CERT_ALTNAME_INVALID'],
    ['expired', {}, 'CERT_HAS_EXPIRED'],
    ['good', { ca: 'self-signed.crt' }, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE'],
  ]) {
    await withServer('node', { identity }, (port) => {
      const { code } = fetch('minode', { port, ca: 'root.crt', bytes: 1, ...options });
      check(`minode refuses with ${expected}`, code === expected, code === expected ? '' : code);
    });
  }
})();
