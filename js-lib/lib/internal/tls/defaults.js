// The defaults that the command line can change.

const { flag } = internalBinding('process');

/** The cipher suites that rustls has, best first: OpenSSL's name, IANA's name where that differs, and the number. */
const SUITES = [
  { name: 'TLS_AES_256_GCM_SHA384', number: 0x1302 },
  { name: 'TLS_CHACHA20_POLY1305_SHA256', number: 0x1303 },
  { name: 'TLS_AES_128_GCM_SHA256', number: 0x1301 },
  { name: 'ECDHE-RSA-AES128-GCM-SHA256', standardName: 'TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256', number: 0xc02f },
  { name: 'ECDHE-ECDSA-AES128-GCM-SHA256', standardName: 'TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256', number: 0xc02b },
  { name: 'ECDHE-RSA-AES256-GCM-SHA384', standardName: 'TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384', number: 0xc030 },
  { name: 'ECDHE-ECDSA-AES256-GCM-SHA384', standardName: 'TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384', number: 0xc02c },
  {
    name: 'ECDHE-ECDSA-CHACHA20-POLY1305',
    standardName: 'TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256',
    number: 0xcca9,
  },
  { name: 'ECDHE-RSA-CHACHA20-POLY1305', standardName: 'TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256', number: 0xcca8 },
];

const CORE_CIPHERS = SUITES.map((suite) => suite.name).join(':');

/** @returns {string} */
function cipherList() {
  return String(flag('--tls-cipher-list') ?? CORE_CIPHERS);
}

function minVersion() {
  const lowest = ['1.0', '1.1', '1.2', '1.3'].find((version) => flag(`--tls-min-v${version}`)) ?? '1.2';
  return lowest === '1.0' ? 'TLSv1' : `TLSv${lowest}`;
}

function maxVersion() {
  return flag('--tls-max-v1.2') && !flag('--tls-max-v1.3') ? 'TLSv1.2' : 'TLSv1.3';
}

module.exports = { CORE_CIPHERS, SUITES, cipherList, maxVersion, minVersion };
