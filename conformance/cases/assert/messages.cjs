const assert = require('assert');
const { attempt } = require('../../helpers/attempt.cjs');

const numbers = (changed) => Array.from({ length: 20 }, (_, index) => (index === 12 ? changed : index));
attempt(() => assert.strictEqual(1, 2));
attempt(() => assert.strictEqual('a long word', 'a long ward'));
attempt(() => assert.strictEqual({}, {}));
attempt(() => assert.deepStrictEqual({ b: 1, a: [1] }, { b: 1, a: [1, 2] }, 'own words'));
attempt(() => assert.deepStrictEqual(numbers('x'), numbers('y')));
attempt(() => assert.notDeepStrictEqual([1], [1]));
attempt(() => assert.deepEqual({ a: 1 }, { a: 2 }));
attempt(() => assert.strict.equal(1, '1'));
attempt(() => assert.ok(typeof assert === 'string'));
attempt(() => assert.match('text', /other/));
attempt(() => assert.ifError(new Error('unwanted')));
attempt(() => assert.equal(1, 2, new RangeError('thrown as it is')));
attempt(() => assert.fail());
