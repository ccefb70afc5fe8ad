// node conformance/checks/interop/http.cjs MINODE
//
// Moves 100 MB each way between minode and curl and Node, against a slow reader. The checksums must agree, and minode
// must stay under 60 MB resident.
const { check, curl, fetch, payload, sha256, withServer } = require('./harness.cjs');

const BYTES = 100 << 20;
const MAX_MEGABYTES = 60;
const { body, digest } = payload(BYTES);

function checkClient(label, runtime, port) {
  const result = fetch(runtime, { port, bytes: BYTES });
  check(`${label}: download`, result.down === digest, result.code);
  check(`${label}: upload`, result.up === digest, result.code);
  return result;
}

const checkMemory = (label, megabytes) => check(`${label}: peak memory`, megabytes < MAX_MEGABYTES, `${megabytes} MB`);

(async () => {
  await withServer('minode', {}, (port) => {
    const url = `http://127.0.0.1:${port}`;
    check('curl to minode: download', sha256(curl(['--limit-rate', '50M', `${url}/${BYTES}`]).stdout) === digest);
    check('curl to minode: upload, chunked', `${curl(['--upload-file', '-', url], body).stdout}` === digest);
    check(
      'curl to minode: upload, with a length',
      `${curl(['-X', 'PUT', '--data-binary', '@-', url], body).stdout}` === digest,
    );
    checkClient('Node to minode', 'node', port);
    checkMemory('minode as the server', Number(curl([`${url}/memory`]).stdout));
  });
  await withServer('node', {}, (port) => {
    checkMemory('minode as the client', checkClient('minode to Node', 'minode', port).megabytes);
  });
})();
