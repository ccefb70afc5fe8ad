// A job takes effect on its own thread, while the script is still running.
const fs = require('fs');
const { seen } = require('../helpers/order.cjs');

const dir = fs.mkdtempSync(`${require('os').tmpdir()}/race-`);
fs.writeFileSync(`${dir}/f`, '');
fs.unlink(`${dir}/f`, () => fs.rmdirSync(dir));
seen.push(fs.existsSync(`${dir}/f`));
