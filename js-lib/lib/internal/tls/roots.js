// The certificates that are trusted when no `ca` is given.

const binding = internalBinding('tls');
const { invalidArgType, invalidArgValue, nodeError } = internalBinding('errors');
const { flag } = internalBinding('process');
const { checkArray, checkString } = internalBinding('validate');

/** Where distributions keep their bundle. */
const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

/** @type {Record<string, Buffer[]>} the sources that have been read, as DER */
const loaded = {};
/** @type {Record<string, readonly string[]>} the lists that have been asked for, as PEM */
const published = {};
let isInstalled = false;

/** Whatever can be read of a file. @param {string} path @param {(cause: NodeError) => void} [complain] */
function readBundle(path, complain) {
  let text = Buffer.alloc(0);
  try {
    text = require('fs').readFileSync(path);
    return binding.readCertificates(text);
  } catch (cause) {
    complain?.(/** @type {NodeError} */ (cause));
    return binding.readCertificates(text, true);
  }
}

function readExtra() {
  const path = binding.launchVariable('NODE_EXTRA_CA_CERTS');
  if (!path) return [];
  return readBundle(path, ({ errno, message }) => {
    const reason = errno ? internalBinding('errors').errnoMessage(errno) : message;
    const sentence = errno ? reason[0].toUpperCase() + reason.slice(1) : reason;
    process.stderr.write(`Warning: Ignoring extra certs from \`${path}\`, load failed: ${sentence}\n`);
  });
}

function readSystem() {
  const fs = require('fs');
  const file = binding.launchVariable('SSL_CERT_FILE') ?? SYSTEM_BUNDLES.find((path) => fs.existsSync(path));
  const folders = (binding.launchVariable('SSL_CERT_DIR') ?? '')
    .split(':')
    .filter((folder) => fs.existsSync(`${folder}/.`) && folder);
  // OpenSSL itself finds a certificate in a folder only under the hash of its subject.
  const isFound = (/** @type {string} */ name) => !flag('--use-openssl-ca') || /^[\da-f]{8}\.\d+$/.test(name);
  const listed = folders.flatMap((folder) =>
    fs
      .readdirSync(folder)
      .filter(isFound)
      .map((/** @type {string} */ name) => `${folder}/${name}`),
  );
  const found = [file ?? [], listed].flat().flatMap((path) => readBundle(path));
  return [...new Map(found.map((der) => [der.toString('latin1'), der])).values()];
}

/** @param {'bundled' | 'extra' | 'system'} name @returns {Buffer[]} */
function source(name) {
  return (loaded[name] ??= { bundled: binding.bundledRoots, extra: readExtra, system: readSystem }[name]());
}

/** @returns {('bundled' | 'extra' | 'system')[]} */
function defaultSources() {
  if (flag('--use-openssl-ca')) return ['system', 'extra'];
  const usesSystem = flag('--use-system-ca') ?? binding.launchVariable('NODE_USE_SYSTEM_CA') === '1';
  return usesSystem ? ['bundled', 'system', 'extra'] : ['bundled', 'extra'];
}

/** Tells the binding what the default roots are, unless that has been done. */
function installDefaultRoots() {
  if (isInstalled) return;
  isInstalled = true;
  const sources = defaultSources();
  binding.setDefaultRoots(sources.includes('bundled'), sources.filter((name) => name !== 'bundled').flatMap(source));
}

/** @param {'bundled' | 'extra' | 'system'} name @returns {string[]} */
function asPem(name) {
  const pems = source(name).map(binding.toPem);
  return name === 'bundled' ? pems.map((pem) => pem.trimEnd()) : pems;
}

/** @param {string} [type] */
function getCACertificates(type = 'default') {
  checkString(type, 'type');
  if (type === 'default') return (published.default ??= Object.freeze(defaultSources().flatMap(asPem)));
  if (type === 'bundled' || type === 'extra' || type === 'system')
    return (published[type] ??= Object.freeze(asPem(type)));
  throw invalidArgValue('type', type);
}

/** @param {(string | ArrayBufferView)[]} certs */
function setDefaultCACertificates(certs) {
  checkArray(certs, 'certs');
  const texts = certs.map((cert, index) => {
    if (typeof cert === 'string') return Buffer.from(cert);
    if (ArrayBuffer.isView(cert)) return cert;
    throw invalidArgType(`certs[${index}]`, ['string', 'ArrayBufferView'], cert);
  });
  const roots = texts.flatMap((text) => binding.readCertificates(text));
  if (certs.length > 0 && roots.length === 0) {
    throw nodeError('ERR_CRYPTO_OPERATION_FAILED', 'No valid certificates found in the provided array');
  }
  binding.setDefaultRoots(false, roots);
  isInstalled = true;
  published.default = Object.freeze([...new Set(roots.map(binding.toPem))]);
}

/** Adds Node's hint to the faults that the system's roots might mend. @param {NodeError} fault */
function withAdvice(fault) {
  const mayMend = [
    'DEPTH_ZERO_SELF_SIGNED_CERT',
    'UNABLE_TO_GET_ISSUER_CERT',
    'UNABLE_TO_VERIFY_LEAF_SIGNATURE',
  ].includes(fault.code);
  if (!mayMend || defaultSources().includes('system')) return fault;
  const advice = 'if the root CA is installed locally, try running Node.js with --use-system-ca';
  return Object.assign(new Error(`${fault.message}; ${advice}`), { code: fault.code });
}

module.exports = { getCACertificates, installDefaultRoots, setDefaultCACertificates, withAdvice };
