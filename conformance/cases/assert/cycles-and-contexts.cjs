const assert = require('node:assert');
const { isDeepStrictEqual } = require('node:util');
const { runInNewContext } = require('node:vm');
const { attempt } = require('../../helpers/attempt.cjs');

function ring(length) {
  const links = Array.from({ length }, () => ({}));
  links.forEach((link, index) => (link.next = links[(index + 1) % length]));
  return links[0];
}
for (const left of [1, 2, 3]) console.log([1, 2, 3].map((right) => isDeepStrictEqual(ring(left), ring(right))));

const raise = (error) => () => {
  throw error;
};
attempt(() => assert(false, runInNewContext('new SyntaxError("own")')));
attempt(() => assert.throws(raise(runInNewContext('new RangeError("foreign")')), RangeError));
attempt(() => assert.throws(raise(new Error('a')), /b/, new RangeError('only a message')));
attempt(() => assert.ok(/\)/.test('')));

for (const fail of [() => assert(false, ''), () => new assert.Assert({ diff: 'full' }).ifError(1)]) {
  try {
    fail();
  } catch ({ generatedMessage, diff }) {
    console.log(generatedMessage, diff);
  }
}
