// Name constraints, and matching a certificate to a host.
const { constraints, der, field, general, hex, integer, sequence } = require('../../helpers/pki.cjs');
const { HOST, chain, report } = require('../../helpers/trial.cjs');

const { directory, dns, email, ip, other, uri } = general;
const limited =
  (limits, names = [], leaf = {}) =>
  () =>
    chain({
      middle: { extensions: { 'constraints!': Buffer.isBuffer(limits) ? limits : constraints(limits) } },
      leaf: { extensions: { altNames: names && sequence(dns(HOST), names) }, ...leaf },
    });
const both = (label, base, names, leaf) => ({
  [`${label}, permitted`]: limited({ permitted: [base] }, names, leaf),
  [`${label}, excluded`]: limited({ excluded: [base] }, names, leaf),
});
const named =
  (servername, names, CN = 'other') =>
  () =>
    chain({ leaf: { subject: { CN }, extensions: { altNames: names && sequence(names) } }, servername });
const universal = (text) =>
  der(
    28,
    [...text].map((letter) => `\0\0\0${letter}`),
  );

report({
  ...both('its domain', dns('example.test')),
  ...both('its domain in capitals', dns('EXAMPLE.test')),
  ...both('below its domain', dns('.example.test')),
  ...both('below itself', dns(`.${HOST}`)),
  ...both('part of a label', dns('ample.test')),
  ...both('any host', dns('')),
  ...both('one of two hosts', dns(HOST), [dns('b.example.test')]),
  'a final dot': limited({ permitted: [dns('example.test')] }, [dns('b.example.test.')]),
  ...both('a common name', dns('example.test'), null),
  ...both('a common name elsewhere', dns('elsewhere.test'), null),
  ...both('a common name beside a DNS name', dns('elsewhere.test'), [], { subject: { CN: 'www.elsewhere.test' } }),
  ...both('an address within', ip(10, 0, 0, 0, 255, 0, 0, 0), [ip(10, 1, 2, 3)]),
  ...both('an address outside', ip(10, 0, 0, 0, 255, 0, 0, 0), [ip(11, 1, 2, 3)]),
  ...both('an IPv6 address', ip(10, 0, 0, 0, 255, 0, 0, 0), [ip(...Array(16).fill(10))]),
  ...both('a range of the wrong length', ip(10, 0, 0, 0), [ip(10, 1, 2, 3)]),
  ...both('an address of the wrong length', ip(10, 0, 0, 0, 255, 0, 0, 0), [ip(10, 1, 2)]),
  ...both('a mail host', email('example.test'), [email('me@example.test')]),
  ...both('below a mail host', email('example.test'), [email('me@a.example.test')]),
  ...both('a mailbox in other letters', email('Me@example.test'), [email('me@example.test')]),
  ...both('mail without a host', email('example.test'), [email('me')]),
  ...both('mail in the subject', email('example.test'), [], { subject: { email: der(22, 'me@example.test') } }),
  ...both('mail in the subject as UTF-8', email('example.test'), [], { subject: { email: 'me@example.test' } }),
  ...both('a URI', uri('.example.test'), [uri('https://a.example.test:8/x')]),
  ...both('a URI without a host', uri('.example.test'), [uri('urn:x')]),
  ...both('a directory', directory({ O: 'Ours' }), [], { subject: { O: 'ours', CN: HOST } }),
  ...both('a directory in UTF-32', directory({ O: 'Ours' }), [], { subject: { O: universal('Ours'), CN: HOST } }),
  ...both('another directory', directory({ O: 'Ours' }), [], { subject: { O: 'Theirs', CN: HOST } }),
  ...both('another name', other('1.2.3', 'x'), [other('1.2.3', 'x')]),
  ...both('another kind of other name', other('1.2.3', 'x'), [other('1.2.4', 'x')]),
  'a minimum depth': limited(sequence(field(0, sequence(dns('example.test'), der(0x80, '\x01'))))),
  'a maximum depth': limited(sequence(field(0, sequence(dns('example.test'), der(0x81, '\x00'))))),
  'unreadable permissions': limited(sequence(field(0, integer(1)))),
  'unreadable exclusions': limited(sequence(field(0, sequence(dns('example.test'))), field(1, hex('0500')))),
  'exclusions before permissions': limited(
    sequence(field(1, sequence(dns('x.test'))), field(0, sequence(dns('y.test')))),
  ),
  'limits on the root': () =>
    chain({ root: { extensions: { constraints: constraints({ permitted: [dns('x.test')] }) } } }),
  'limits that the issuer breaks': () =>
    chain({ root: { extensions: { constraints: constraints({ excluded: [directory({ CN: 'Middle' })] }) } } }),

  'a host in capitals': named('A.Example.Test', [dns(HOST)]),
  'a host with a final dot': named(`${HOST}.`, [dns(HOST)]),
  'a host in Unicode': named('bücher.example.test', [dns('xn--bcher-kva.example.test')]),
  'a host in wide letters': named('ａ.example.test', [dns(HOST)]),
  'a wildcard over an ideographic stop': named('a。b.example.test', [dns('*.example.test')]),
  'a wildcard over a wide stop': named('a．b.example.test', [dns('*.example.test')]),
  'a wildcard over a slash': named('a/b.example.test', [dns('*.example.test')]),
  'a wildcard over a space': named('a b.example.test', [dns('*.example.test')]),
  'a wildcard over nothing': named('.example.test', [dns('*.example.test')]),
  'a wildcard over an underscore': named('a_b.example.test', [dns('*.example.test')]),
  'a host with an escape': named('%61.example.test', [dns(HOST)]),
  'a host that is a number': named('2130706433', [dns('127.0.0.1')]),
  'a wildcard under a top-level domain': named('example.test', [dns('*.test')]),
  'a partial wildcard': named('foo.example.test', [dns('f*.example.test')]),
  'a partial wildcard over Unicode': named('bücher.example.test', [dns('x*.example.test')]),
  'a name with a zero in it': named(HOST, [dns(`${HOST}\0.evil.test`)]),
  'a name with a comma in it': named(HOST, [dns(`evil.test, DNS:${HOST}`)]),
  'a URI with a comma in it': named(HOST, [uri(`http://evil.test/, DNS:${HOST}`)]),
  'a directory with a comma in it': named(HOST, [directory({ CN: `x, DNS:${HOST}` })]),
  'a common name alone': named(HOST, null, HOST),
  'a common name beside an address': named(HOST, [ip(10, 0, 0, 1)], HOST),
  'a common name beside another host': named(HOST, [dns('b.example.test')], HOST),
  'a common name beside an empty host': named(HOST, [dns('')], HOST),
  'a common name beside a host that is not text': named(HOST, [dns('\xff.test')], HOST),
  'an address as a DNS name': named(undefined, [dns('127.0.0.1')]),
  'an address as a common name': named(undefined, null, '127.0.0.1'),
  'an address': named(undefined, [ip(127, 0, 0, 1)]),
});
