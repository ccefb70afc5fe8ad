// Presents chains made by pki.cjs over loopback, and prints what the other side makes of each.
const tls = require('tls');
const { authority, general, issue, sequence } = require('./pki.cjs');
const { listen } = require('./raw-http.cjs');

const HOST = 'a.example.test';

const withDefaults =
  (subject, defaults) =>
  (issuer, { extensions, ...options } = {}) =>
    issue(issuer, { subject, ...options, extensions: options.version === 1 ? {} : { ...defaults, ...extensions } });
const root = (options) => withDefaults({ CN: 'Root' }, { basic: authority() })(null, options);
const middle = withDefaults({ CN: 'Middle' }, { basic: authority() });
const leaf = withDefaults({ CN: HOST }, { altNames: sequence(general.dns(HOST)) });

/** A root, an authority below it and a leaf, each with its own changes. */
function chain({ root: top, middle: between, leaf: end, ...options } = {}) {
  const anchor = root(top);
  const issuer = middle(anchor, between);
  return { sent: [leaf(issuer, end), issuer], ca: [anchor], ...options };
}

const describe = (error) => (error.code === 'UNSPECIFIED' ? error.message : error.code);

/** `sent` is the chain, leaf first. The other options are those of the side that checks it. */
async function judge({ sent, ca, asClient, ...options }) {
  const identity = ([own, ...others]) => ({
    key: own.key.export({ type: 'pkcs8', format: 'pem' }),
    cert: [own, ...others].map(({ pem }) => pem).join(''),
    ciphers: 'DEFAULT@SECLEVEL=0',
  });
  const trust = { ca: ca.map(({ pem }) => pem), ...options };
  const server = tls.createServer(
    asClient ? { ...identity([leaf(null)]), requestCert: true, rejectUnauthorized: false, ...trust } : identity(sent),
  );
  const address = await listen(server);
  const client = tls.connect({
    ...address,
    servername: HOST,
    ...(asClient ? { ...identity(sent), rejectUnauthorized: false } : trust),
  });
  const verdict = await new Promise((resolve) => {
    server.on('secureConnection', (socket) => {
      if (asClient) resolve(socket.authorizationError ?? 'accepted');
      socket.on('error', () => {}).end();
    });
    client.on('secureConnect', () => asClient || resolve('accepted')).on('error', (error) => resolve(describe(error)));
    client.resume();
  });
  server.close();
  return verdict;
}

/** Takes a function for each trial, by its label. */
async function report(trials) {
  for (const [label, make] of Object.entries(trials)) console.log(`${label}: ${await judge(make()).catch(describe)}`);
}

module.exports = { HOST, chain, leaf, middle, report, root };
