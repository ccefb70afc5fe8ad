const { parseArgs } = require('util');
const { attempt } = require('../../helpers/attempt.cjs');

const options = {
  verbose: { type: 'boolean', short: 'v', multiple: true },
  file: { type: 'string', short: 'f', default: 'a.txt' },
  color: { type: 'boolean' },
};
attempt(() =>
  parseArgs({
    options,
    args: ['-vvfb.txt', '--no-color', '--', '-x'],
    allowPositionals: true,
    allowNegative: true,
    tokens: true,
  }),
);
attempt(() => parseArgs({ options, args: ['--unknown=1', 'word'], strict: false }));
for (const args of [['--unknown'], ['word'], ['--file'], ['-f', '-v'], ['--color=1']])
  attempt(() => parseArgs({ options, args }));
