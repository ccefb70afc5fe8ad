// A pooled socket serves no request that asks for other checks than it has passed.
const https = require('https');
const tls = require('tls');
const { identity, listen, pem } = require('../../helpers/tls.cjs');

const ca = pem('root.crt');
const view = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const pin = () => Object.assign(new Error('not the pinned key'), { code: 'PIN_MISMATCH' });
const verdicts = [undefined, pin()];
const changing = { ca, checkServerIdentity: () => verdicts.shift() };
const PAIRS = {
  'the same twice': [{ ca }, { ca }],
  'then a pin': [{ ca }, { ca, checkServerIdentity: pin }],
  'a check that changes its mind': [changing, changing],
  'a wrong name let through': [
    { ca, servername: 'x', checkServerIdentity() {} },
    { ca, servername: 'x' },
  ],
  'a context, then the default roots': [{ secureContext: tls.createSecureContext({ ca }) }, {}],
  'two contexts': [{ secureContext: tls.createSecureContext({ ca }) }, { secureContext: tls.createSecureContext() }],
  'a partial chain, then none': [{ ca: pem('good.crt'), allowPartialTrustChain: true }, { ca: pem('good.crt') }],
  'roots in DataViews': [{ ca: view(ca) }, { ca: view(pem('self-signed.crt')) }],
  'unverified, then verified': [{ rejectUnauthorized: false }, {}],
};

(async () => {
  const server = https.createServer(identity('good'), (req, res) => res.end());
  const address = await listen(server);
  const get = (options) =>
    new Promise((resolve) => {
      const req = https.get({ ...address, ...options }, (res) => {
        res.resume().on('end', () => setImmediate(resolve, req.reusedSocket ? 'reused' : 'accepted'));
      });
      req.on('error', (error) => resolve(error.code ?? error.message));
    });
  for (const [label, [first, second]] of Object.entries(PAIRS)) {
    console.log(`${label}: ${await get(first)}, ${await get(second)}`);
    https.globalAgent.destroy();
  }
  server.close();
})();
