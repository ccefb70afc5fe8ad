// node conformance/checks/interop/crypto.cjs MINODE
//
// Has minode and Node each read the other's keys in every container, verify its signatures, decrypt its ciphertexts and
// reach the same shared secrets.
const { check, run } = require('./harness.cjs');

const PEER = require.resolve('./crypto-peer.cjs');
const RUNTIMES = { minode: process.argv[2], Node: process.execPath };

for (const [maker, reader] of [
  ['minode', 'Node'],
  ['Node', 'minode'],
]) {
  const sample = run(RUNTIMES[maker], [PEER, 'make']).stdout;
  for (const [label, holds, detail] of JSON.parse(run(RUNTIMES[reader], [PEER, 'accept'], sample).stdout)) {
    check(`${maker} to ${reader}: ${label}`, holds, detail);
  }
}
