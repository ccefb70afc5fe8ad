// Password hashes and file reads share four pool threads and one queue, so a burst of logins delays an unrelated read.
// A limiter moves the waiting out of the pool's queue and into ours.
//
//   minode examples/login-burst.cjs
//   minode doctor examples/login-burst.cjs
const crypto = require('crypto');
const fs = require('fs/promises');
const { promisify } = require('util');

const LOGINS = 36;
const scrypt = promisify(crypto.scrypt);
const checkPassword = () => scrypt('correct horse', 'salt', 32);

/** Wraps an async function so that at most `max` calls are in flight; the others wait their turn here. */
function limit(max, work) {
  const waiting = [];
  let free = max;
  return async () => {
    if (free > 0) free--;
    else await new Promise((resolve) => waiting.push(resolve));
    try {
      return await work();
    } finally {
      if (waiting.length > 0) waiting.shift()();
      else free++;
    }
  };
}

/** Starts all the logins and then one read. Gives the number of logins that finished before the read did. */
async function loginsAheadOfRead(login) {
  let finished = 0;
  const logins = Array.from({ length: LOGINS }, () => login().then(() => finished++));
  await fs.readFile(__filename);
  const ahead = finished;
  await Promise.all(logins);
  return ahead;
}

async function main() {
  const unlimited = await loginsAheadOfRead(checkPassword);
  console.log(`All at once:     the read came after ${unlimited} of ${LOGINS} logins.`);
  const limited = await loginsAheadOfRead(limit(2, checkPassword));
  console.log(`Two at a time:   the read came after ${limited} of ${LOGINS} logins.`);
}

main();
