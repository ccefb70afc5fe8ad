// Two read-modify-write cycles on one file: the side effects race, not only the callbacks.
const fs = require('fs');
const { seen } = require('../helpers/order.cjs');

const dir = fs.mkdtempSync(`${require('os').tmpdir()}/race-`);
const file = `${dir}/count`;
fs.writeFileSync(file, '0');
const bump = async () => fs.promises.writeFile(file, String(Number(await fs.promises.readFile(file, 'utf8')) + 1));
Promise.all([bump(), bump()]).then(() => {
  seen.push(fs.readFileSync(file, 'utf8'));
  fs.rmSync(dir, { recursive: true });
});
