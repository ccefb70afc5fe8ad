// Which revocation lists speak for a certificate, and what they must be to count.
const {
  der,
  field,
  general,
  hex,
  integer,
  keyUsage,
  newKey,
  revocationList,
  sequence,
} = require('../../helpers/pki.cjs');
const { chain, leaf, report, root } = require('../../helpers/trial.cjs');

const place = (address) => field(0, field(0, general.uri(address)));
const scope = (...fields) => ({ 'scope!': sequence(fields) });
const flag = (number) => der(0x80 + number, '\xff');
const pointing = (...fields) => ({ leaf: { extensions: { points: sequence(sequence(fields)) } } });
const REVOKED = { revoked: true };

/** Each of `lists` has the options of one list from the leaf's issuer. The root's list is clean. */
const under = (lists, options) => () => {
  const trial = chain(options);
  const [leaf, issuer] = trial.sent;
  const made = lists.map((list) => revocationList(issuer, { ...list, revoked: list.revoked ? [leaf] : [] }));
  return { ...trial, crl: [...made, revocationList(trial.ca[0])] };
};
const withLists = (make, options) => () => {
  const trial = chain(options);
  return { ...trial, crl: make(...trial.sent, ...trial.ca) };
};

report({
  clean: under([{}]),
  revoked: under([REVOKED]),
  'a revoked client': under([REVOKED], { asClient: true }),
  'a revoked leaf of version 1': under([REVOKED], { leaf: { version: 1 } }),
  'a revoked negative serial': under([REVOKED], { leaf: { serial: -5 } }),
  'version 1, clean': under([{ version: 1 }]),
  'version 1, revoked': under([{ version: 1, ...REVOKED }]),
  'no end': under([{ until: null }]),
  'no list': under([]),
  expired: under([{ until: 2022 }]),
  'not yet valid': under([{ from: 2119 }]),
  forged: under([{ signer: newKey() }]),
  'a newer forgery beside a revocation': under([REVOKED, { from: 2022, signer: newKey() }]),
  'revoked in the newer': under([{}, { from: 2022, ...REVOKED }]),
  'revoked in the older': under([REVOKED, { from: 2022 }]),
  'revoked beside a newer that has expired': under([REVOKED, { from: 2022, until: 2023 }]),
  'revoked beside one from the future': under([REVOKED, { from: 2119 }]),
  'revoked beside a newer that is not understood': under([
    REVOKED,
    { from: 2022, extensions: { 'unknown!': hex('0500') } },
  ]),
  'on hold': under([{ ...REVOKED, entry: { reason: hex('0a0106') } }]),
  'an unknown extension': under([{ extensions: { unknown: hex('0500') } }]),
  'an unknown critical extension': under([{ extensions: { 'unknown!': hex('0500') } }]),
  'a critical number': under([{ extensions: { number: null, 'number!': integer(1) } }]),
  'a delta': under([{ extensions: { 'delta!': integer(1) } }]),
  'a delta that is not critical': under([{ extensions: { delta: integer(1) } }]),
  'for leaves': under([{ extensions: scope(flag(1)) }]),
  'for authorities': under([{ extensions: scope(flag(2)) }]),
  'for both': under([{ extensions: scope(flag(1), flag(2)) }]),
  'for attributes': under([{ extensions: scope(flag(5)) }]),
  'for some reasons': under([{ extensions: scope(der(0x83, '\x06\x40')) }]),
  indirect: under([{ extensions: scope(flag(4)) }]),
  'its own shard': under([{ extensions: scope(place('http://x/1')) }], pointing(place('http://x/1'))),
  'another shard': under([{ extensions: scope(place('http://x/2')) }], pointing(place('http://x/1'))),
  'a shard, without a pointer': under([{ extensions: scope(place('http://x/2')) }]),
  'a pointer, without shards': under([{}], pointing(place('http://x/1'))),
  'a pointer for some reasons': under([{}], pointing(place('http://x/1'), der(0x81, '\x06\x40'))),
  'revoked in its shard, beside a newer': under(
    [
      { from: 2022, extensions: scope(place('http://x/2')) },
      { ...REVOKED, extensions: scope(place('http://x/1')) },
    ],
    pointing(place('http://x/1')),
  ),
  'from another key of the issuer': under([{ extensions: { issuerId: sequence(der(0x80, 'b')) } }], {
    middle: { extensions: { keyId: der(4, 'a') } },
  }),
  'an issuer that may not sign lists': under([{}], { middle: { extensions: { keyUsage: keyUsage('certificates') } } }),
  'a root that may not sign lists': under([{}], { root: { extensions: { keyUsage: keyUsage('certificates') } } }),
  'the issuer revoked': withLists((leaf, issuer, root) => [
    revocationList(issuer),
    revocationList(root, { revoked: [issuer] }),
  ]),
  'the root revoked': withLists((leaf, issuer, root) => [
    revocationList(issuer),
    revocationList(root, { revoked: [root] }),
  ]),
  'none from the root': withLists((leaf, issuer) => [revocationList(issuer)]),
  'two in one text': withLists((leaf, issuer, root) => revocationList(issuer) + revocationList(root)),
  "a critical extension on another's entry": withLists((leaf, issuer, root) => [
    revocationList(issuer, { revoked: [root], entry: { 'unknown!': hex('0500') } }),
    revocationList(root),
  ]),
  'a root with no list for itself'() {
    const anchor = root();
    return { sent: [leaf(anchor)], ca: [anchor], crl: revocationList(anchor, { extensions: scope(flag(1)) }) };
  },
  'self-signed, with no list'() {
    const own = leaf(null);
    return { sent: [own], ca: [own], crl: revocationList(root()) };
  },
  'self-signed, revoking itself'() {
    const own = leaf(null);
    return { sent: [own], ca: [own], crl: revocationList(own, { revoked: [own] }) };
  },
  'a partial chain'() {
    const { sent } = chain();
    return { sent, ca: [sent[1]], allowPartialTrustChain: true, crl: revocationList(sent[1]) };
  },
});
