// Standard input reads from a pipe, a file, a device or nothing at all.
const path = require('path');

if (process.argv[2] === 'reader') {
  process.stdin
    .toArray()
    .then((chunks) => console.log(process.stdin.constructor.name, JSON.stringify(chunks.join(''))));
} else {
  const { shell } = require('../../helpers/shell.cjs');
  const file = path.join(require('../../helpers/scratch.cjs').dir, 'input');
  require('fs').writeFileSync(file, 'saved');
  for (const line of [
    'printf piped | again reader',
    `again reader <"${file}"`,
    'again reader </dev/null',
    'again reader <&-',
  ]) {
    console.log(shell(line).stdout.trim());
  }
}
