// Stdout to a file is always synchronous; to a pipe, only as far as the pipe has room.
const fs = require('fs');
const path = require('path');
const { dir } = require('../../helpers/scratch.cjs');

const file = path.join(dir, 'child.cjs');
fs.writeFileSync(file, `process.stdout.write(Buffer.alloc(1 << 20)); process.exit();`);
const sh = (line) => Number(require('child_process').execFileSync('sh', ['-c', line, process.execPath, file], { cwd: dir }));
console.log('file got everything:', sh('"$0" "$1" >out; wc -c <out') === 1 << 20);
console.log('slow pipe got everything:', sh('"$0" "$1" | { sleep 0.3; wc -c; }') === 1 << 20);
