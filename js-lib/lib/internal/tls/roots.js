// The certificates that are trusted when no `ca` is given.

const binding = internalBinding('tls');
const { error, invalidArgType, invalidArgValue } = internalBinding('errors');
const { flag } = internalBinding('process');
const { checkArray, checkString } = internalBinding('validate');

/** Where distributions keep their bundle. */
const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

/** @type {Record<string, Buffer[]>} the sources that have been read, as DER */
const loaded = {};
/** @type {Record<string, readonly string[]>} the lists that have been asked for, as PEM */
const published = {};
let isInstalled = false;

/** @param {string} path */
function readBundle(path) {
  return binding.readCertificates(require('fs').readFileSync(path));
}

function readExtra() {
  const path = process.env.NODE_EXTRA_CA_CERTS;
  try {
    return path ? readBundle(path) : [];
  } catch (cause) {
    const reason = cause.errno ? internalBinding('errors').errnoMessage(cause.errno) : cause.message;
    const sentence = reason[0].toUpperCase() + reason.slice(1);
    process.stderr.write(`Warning: Ignoring extra certs from \`${path}\`, load failed: ${sentence}\n`);
    return [];
  }
}

function readSystem() {
  const path = [process.env.SSL_CERT_FILE, ...SYSTEM_BUNDLES].find((file) => file && require('fs').existsSync(file));
  return path ? readBundle(path) : [];
}

/**
 * @param {'bundled' | 'extra' | 'system'} name
 * @returns {Buffer[]}
 */
function source(name) {
  return (loaded[name] ??= { bundled: binding.bundledRoots, extra: readExtra, system: readSystem }[name]());
}

/** @returns {('bundled' | 'extra' | 'system')[]} */
function defaultSources() {
  if (flag('--use-openssl-ca')) return ['system', 'extra'];
  const usesSystem = flag('--use-system-ca') ?? process.env.NODE_USE_SYSTEM_CA === '1';
  return usesSystem ? ['bundled', 'system', 'extra'] : ['bundled', 'extra'];
}

/** Tells the binding what the default roots are, unless that has been done. */
function installDefaultRoots() {
  if (isInstalled) return;
  isInstalled = true;
  const sources = defaultSources();
  binding.setDefaultRoots(sources.includes('bundled'), sources.filter((name) => name !== 'bundled').flatMap(source));
}

/**
 * @param {'bundled' | 'extra' | 'system'} name
 * @returns {string[]}
 */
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
    throw error('ERR_CRYPTO_OPERATION_FAILED', 'No valid certificates found in the provided array');
  }
  binding.setDefaultRoots(false, roots);
  isInstalled = true;
  published.default = Object.freeze([...new Set(roots.map(binding.toPem))]);
}

module.exports = { getCACertificates, installDefaultRoots, setDefaultCACertificates };
