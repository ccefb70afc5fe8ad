// 24 scrypt calls with the default cost, all on the pool at once.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const { promisify } = require('util');
const scrypt = promisify(require('crypto').scrypt);

const logins = Array.from({ length: 24 * SCALE }, (_, user) => scrypt(`password${user}`, 'salt', 32));
Promise.all(logins).then((keys) => console.log(keys.at(-1).toString('hex')));
