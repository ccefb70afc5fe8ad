// A small command-line program, run with good and bad arguments as a process of its own.
const { spawnSync } = require('child_process');
const { Argument, InvalidArgumentError, Option, program } = require('commander');

const COMMAND_LINES = [
  '--help',
  '--version',
  'help split',
  'split --first -s / a/b/c',
  'split --frist a,b',
  'split',
  'order large -vvv --count 3 --no-cheese --topping ham egg',
  'order huge',
  'order small --count many',
  'ordre',
];

function parseCount(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Not a number.');
  return Number(text);
}

function main() {
  program.name('tool').description('Splits strings and orders lunch').version('1.2.3');
  program.hook('preAction', (_, command) => console.log('about to', command.name()));
  program
    .command('split')
    .argument('<string>', 'what to split')
    .option('--first', 'show only the first part')
    .option('-s, --separator <char>', 'what to split at, with a description long enough for the help to wrap it', ',')
    .action((string, { first, separator }) => console.log(string.split(separator, first ? 1 : undefined)));
  program
    .command('order')
    .addArgument(new Argument('<size>').choices(['small', 'large']))
    .addOption(new Option('--table <number>').env('TABLE'))
    .option('-v', 'say more', (_, level) => level + 1, 0)
    .option('--count <number>', 'how many', parseCount)
    .option('--no-cheese')
    .option('--topping <names...>')
    .action(async (size, options) => console.log(await size, options));
  program.parseAsync();
}

if (process.argv.length > 2) {
  main();
} else {
  const options = { encoding: 'utf8', env: { ...process.env, TABLE: '7' } };
  for (const line of COMMAND_LINES) {
    const { stdout, stderr, status } = spawnSync(process.execPath, [__filename, ...line.split(' ')], options);
    console.log(`$ tool ${line}\n${stdout}stderr: ${stderr}\nexit: ${status}`);
  }
}
