// A pipe that the runtime made non-blocking blocks again for the next program. Needs /proc.
const { shell } = require('../../helpers/shell.cjs');

if (process.argv[2] === 'writer') {
  console.log('printed');
} else {
  const [printed, flags] = shell('{ again writer; grep flags /proc/self/fdinfo/1; } | cat').stdout.split('\n');
  console.log(
    printed,
    'non-blocking:',
    Boolean(parseInt(flags.split('\t')[1], 8) & require('fs').constants.O_NONBLOCK),
  );
}
