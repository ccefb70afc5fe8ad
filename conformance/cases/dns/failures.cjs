// A server that refuses, lies, babbles or keeps silent gives the same error codes as c-ares.
const { name, record, resolverFor, serve } = require('./helpers/server.cjs');

const address = record('A', [10, 0, 0, 1]);
const answers = {
  formerr: (reply) => reply([], 1),
  servfail: (reply) => reply([], 2),
  nxdomain: (reply) => reply([], 3),
  notimp: (reply) => reply([], 4),
  refused: (reply) => reply([], 5),
  empty: (reply) => reply([]),
  othertype: (reply) => reply([record('NS', name('ns.test'))]),
  cutshort: (reply) => reply([address]).subarray(0, -2),
  garbage: () => Buffer.alloc(40, 0xfe),
  wrongid: (reply) => reply([address]).map((byte, index) => (index === 0 ? ~byte : byte)),
  silent: () => undefined,
};

serve((question) => answers[question.name.split('.')[0]](question.reply)).then(async (server) => {
  const report = (error) => console.log(error.message, JSON.stringify(error));
  for (const kind of [
    ...Object.keys(answers).map((key) => `${key}.test`),
    'a..test',
    `${'a'.repeat(64)}.test`,
    'a.onion',
  ]) {
    const timeout = /^(cutshort|garbage|wrongid|silent)/.test(kind) ? 250 : 5000;
    await resolverFor([server], { timeout, tries: 1 }).resolve4(kind).then(console.log, report);
  }
});
