// Finding the path from a certificate to a trusted one, and what each place on it demands.
const {
  authority,
  bits,
  der,
  field,
  general,
  hex,
  integer,
  keyUsage,
  newKey,
  oid,
  sequence,
  uses,
  withTrust,
} = require('../../helpers/pki.cjs');
const { pem } = require('../../helpers/tls.cjs');
const { HOST, chain, leaf, middle, report, root } = require('../../helpers/trial.cjs');

const at = (place, extensions, options) => () => chain({ [place]: { extensions }, ...options });
const everywhere = (label, options) =>
  Object.fromEntries(
    ['leaf', 'middle', 'root'].map((place) => [`${label}, ${place}`, () => chain({ [place]: options })]),
  );
const junk = hex('0500');
const marked =
  (settings, place = 'root', options = {}) =>
  () => {
    const { sent, ca } = chain();
    return {
      sent,
      ca: place === 'root' ? [withTrust(ca[0], settings)] : [withTrust(sent[1], settings), ...(options.ca ?? ca)],
    };
  };
const keyId = (byte) => der(4, Buffer.of(byte));
const issuerId = (byte) => sequence(der(0x80, Buffer.of(byte)));

function deep(count, top) {
  const sent = [root(top)];
  for (let depth = 0; depth < count; depth++) sent.unshift(middle(sent[0], { subject: { CN: `Level ${depth}` } }));
  return { sent: [leaf(sent[0]), ...sent.slice(0, -1)], ca: sent.slice(-1) };
}

report({
  control: chain,
  'control, client': () => chain({ asClient: true }),
  ...everywhere('expired', { until: 2021 }),
  ...everywhere('not yet valid', { from: 2119 }),
  ...everywhere('a start with a time zone', { from: der(23, '200101000000+0100') }),
  ...everywhere('signed by another key', { signer: newKey() }),
  ...everywhere('version 1', { version: 1 }),
  ...everywhere('unknown extension', { extensions: { unknown: junk } }),
  ...everywhere('unknown critical extension', { extensions: { 'unknown!': junk } }),
  ...everywhere('critical key identifier', { extensions: { 'keyId!': keyId(1) } }),
  ...everywhere('critical policies', { extensions: { 'policies!': sequence(sequence(oid('1.2.3'))) } }),
  ...everywhere('for mail', { extensions: { uses: uses('mail') } }),
  ...everywhere('for any use', { extensions: { uses: uses('any') } }),
  ...everywhere('for no use', { extensions: { uses: uses() } }),
  ...everywhere('a key for data', { extensions: { keyUsage: keyUsage('data') } }),
  ...everywhere('Netscape client', { extensions: { netscape: bits(0) } }),
  'a proxy': at('leaf', { altNames: null, proxy: sequence(sequence(oid('1.3.6.1.5.5.7.21.1'))) }, { asClient: true }),
  ...Object.assign(
    ...[
      'basic',
      'keyUsage',
      'uses',
      'netscape',
      'keyId',
      'issuerId',
      'altNames',
      'constraints',
      'points',
      'policies',
      'access',
    ].map((name) => everywhere(`unreadable ${name}`, { extensions: { [name]: junk } })),
  ),
  'basic constraints twice': at('middle', { 'basic+': sequence() }),
  'names twice': at('leaf', { 'altNames+': sequence(general.dns('b.example.test')) }),
  'an empty key usage': at('leaf', { keyUsage: hex('030100') }),
  'a negative path length': at('middle', { basic: authority(-1) }),
  'an issuer identifier with more in it': at('leaf', { issuerId: sequence(der(0x80, 'a'), junk) }),
  'an empty distribution point': at('leaf', { points: sequence(sequence()) }),
  'a distribution point with more in it': at('leaf', {
    points: sequence(sequence(field(0, field(0, general.uri('http://x/'))), junk)),
  }),
  'a name of no known kind': at('leaf', { altNames: sequence(general.dns(HOST), der(0x89, 'x')) }),
  'another name without a value': at('leaf', { altNames: sequence(general.dns(HOST), field(0, oid('1.2.3'))) }),
  'another name': at('leaf', { altNames: sequence(general.dns(HOST), general.other('1.2.3', 'x')) }),
  'algorithms that disagree': () => chain({ leaf: { outerAlgorithm: sequence(oid('1.3.101.112'), junk) } }),

  'a leaf that is an authority': at('leaf', { basic: authority() }),
  'an issuer that is no authority': at('middle', { basic: sequence() }),
  'an issuer that does not say': at('middle', { basic: null }),
  'an issuer with only a key usage': at('middle', { basic: null, keyUsage: keyUsage('certificates') }),
  'a root that is no authority': at('root', { basic: sequence() }),
  'a root that does not say': at('root', { basic: null, keyId: keyId(1) }),
  'a root with only a key usage': at('root', { basic: null, keyUsage: keyUsage('certificates') }),
  'a root for Netscape servers': at('root', { basic: null, netscape: bits(5) }),
  'a root for Netscape mail': at('root', { basic: null, netscape: bits(6) }),
  'a client with a key for enciphering': at('leaf', { keyUsage: keyUsage('encipher') }, { asClient: true }),
  'a client for servers': at('leaf', { uses: uses('server') }, { asClient: true }),
  'a client under an issuer for servers': at('middle', { uses: uses('server') }, { asClient: true }),
  'a client for Netscape servers': at('leaf', { netscape: bits(1) }, { asClient: true }),
  'path length 0 above one': at('root', { basic: authority(0) }),
  'path length 1 above one': at('root', { basic: authority(1) }),
  'path length 2 above three': () => deep(3, { extensions: { basic: authority(2) } }),
  'nine issuers': () => deep(9),
  'a new key for a limited root': () =>
    chain({
      root: { extensions: { basic: authority(0), keyId: keyId(1) } },
      middle: { subject: { CN: 'Root' }, extensions: { keyId: keyId(2), issuerId: issuerId(1) } },
      leaf: { extensions: { issuerId: issuerId(2) } },
    }),

  'an issuer spelt otherwise': () => chain({ leaf: { issuerName: { CN: der(19, ' MIDDLE ') } } }),
  'another key identifier': () =>
    chain({ middle: { extensions: { keyId: keyId(1) } }, leaf: { extensions: { issuerId: issuerId(2) } } }),
  "the issuer's serial": () =>
    chain({
      middle: { serial: 5 },
      leaf: { extensions: { issuerId: sequence(field(1, general.directory({ CN: 'Root' })), der(0x82, '\x05')) } },
    }),
  "another issuer's issuer": () =>
    chain({
      middle: { serial: 5 },
      leaf: { extensions: { issuerId: sequence(field(1, general.directory({ CN: 'Else' })), der(0x82, '\x05')) } },
    }),
  'sent out of order, with a stranger'() {
    const { sent, ca } = deep(2);
    return { sent: [sent[0], root({ subject: { CN: 'Stranger' } }), sent[2], sent[1]], ca };
  },
  'an expired issuer beside its renewal'() {
    const { sent, ca } = chain();
    return { sent: [sent[0], middle(ca[0], { key: sent[1].key, until: 2021 }), sent[1]], ca };
  },
  'an expired root beside its renewal'() {
    const { sent, ca } = chain();
    return { sent, ca: [root({ key: ca[0].key, until: 2021 }), ca[0]] };
  },
  "an impostor with the root's name": () => ({ ...chain(), ca: [root()] }),
  'an impostor before the root'() {
    const { sent, ca } = chain();
    return { sent, ca: [root(), ...ca] };
  },
  'a root that is cross-signed by a stranger'() {
    const { sent, ca } = chain();
    return {
      sent: [...sent, middle(root({ subject: { CN: 'Old' } }), { subject: ca[0].subject, key: ca[0].key })],
      ca,
    };
  },
  'issuers in a circle'() {
    const [first, second] = [
      { subject: { CN: 'First' }, key: newKey() },
      { subject: { CN: 'Second' }, key: newKey() },
    ];
    return { sent: [leaf(first), middle(second, first), middle(first, second)], ca: [root()] };
  },
  'the leaf trusted as well'() {
    const { sent, ca } = chain();
    return { sent, ca: [sent[0], ...ca] };
  },
  ...Object.fromEntries(
    [false, true].flatMap((allowPartialTrustChain) =>
      [0, 1].flatMap((depth) =>
        [2120, 2021].map((until) => [
          `only link ${depth} trusted, until ${until}, partial ${allowPartialTrustChain}`,
          () => {
            const { sent } = chain({ [depth ? 'middle' : 'leaf']: { until } });
            return { sent, ca: [sent[depth]], allowPartialTrustChain };
          },
        ]),
      ),
    ),
  ),
  'nothing trusted, partial, alone': () => ({ sent: chain().sent.slice(0, 1), ca: [], allowPartialTrustChain: true }),
  'self-signed, with a namesake trusted': () => ({ sent: [leaf(null)], ca: [leaf(null)] }),
  'self-signed and trusted, for mail'() {
    const own = leaf(null, { extensions: { uses: uses('mail') } });
    return { sent: [own], ca: [own] };
  },
  'self-signed and trusted, unreadable'() {
    const own = leaf(null, { extensions: { basic: integer(1) } });
    return { sent: [own], ca: [own] };
  },

  'an indented root after an encrypted key'() {
    const { sent, ca } = chain();
    return {
      sent,
      ca: [{ pem: pem('leaf-traditional.key') + ca[0].pem.replace(/^(?=\w)/gm, '  ').replaceAll('\n', '\r\n') }],
    };
  },

  'a root trusted for servers': marked({ trusted: ['server'] }),
  'a root trusted for anything': marked({ trusted: ['any'] }),
  'a root trusted for clients': marked({ trusted: ['client'] }),
  'a root rejected for servers': marked({ rejected: ['server'] }),
  'a root rejected for anything': marked({ rejected: ['any'] }),
  'a root rejected for mail': marked({ rejected: ['mail'] }),
  'a root both trusted and rejected': marked({ trusted: ['server'], rejected: ['server'] }),
  'an issuer rejected under a good root': marked({ rejected: ['server'] }, 'middle'),
  'an issuer trusted without its root': marked({ trusted: ['server'] }, 'middle', { ca: [] }),
  'a root rejected for clients, of a client': () => ({ ...marked({ rejected: ['client'] })(), asClient: true }),
});
