const assert = require('assert');
const { attempt } = require('../../helpers/attempt.cjs');

const fails = () => {
  throw Object.assign(new TypeError('bad'), { code: 'E_BAD' });
};
for (const expected of [
  TypeError,
  RangeError,
  /bad/,
  /good/,
  { code: 'E_BAD', message: /b/ },
  { code: 'E_OTHER' },
  () => 1,
  'bad',
]) {
  attempt(() => assert.throws(fails, expected));
}
attempt(() => assert.throws(() => {}, TypeError));
attempt(() => assert.doesNotThrow(fails));
attempt(() => assert.doesNotThrow(fails, RangeError));

(async () => {
  await assert.rejects(async () => fails(), TypeError);
  await assert.rejects(Promise.resolve()).catch((error) => console.log(error.message));
  await assert.doesNotReject(async () => fails()).catch((error) => console.log(error.message));
})();
