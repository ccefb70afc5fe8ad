const crypto = require('crypto');
const { attempt } = require('../../helpers/attempt.cjs');

const isBlank = (bytes) => bytes.every((byte) => byte === 0);
const words = crypto.randomFillSync(new Uint32Array(12), 4, 4);
console.log([0, 4, 8].map((start) => isBlank(words.subarray(start, start + 4))));
console.log(isBlank(crypto.randomBytes(16)), isBlank(globalThis.crypto.getRandomValues(new Uint8Array(16))));
console.log([...new Set(Array.from({ length: 3000 }, () => crypto.randomInt(-2, 2)))].sort());
console.log(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()));
attempt(() => crypto.randomBytes(2 ** 31));
attempt(() => crypto.randomFillSync(words, 10, 4));
attempt(() => crypto.randomInt(1, 1));
attempt(() => globalThis.crypto.getRandomValues(new Float32Array(1)));
