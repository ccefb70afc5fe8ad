// 6,000 fetches of a small JSON body from a server in the same process, one at a time.
require('../helpers/fetch-load.cjs').load(6000 * Number(process.env.BENCH_SCALE ?? 1), 1);
