const assert = require('assert');
const { test } = require('node:test');
const { setTimeout: sleep } = require('timers/promises');
const { load, save } = require('./notes.cjs');

const file = `${require('os').tmpdir()}/note.txt`;

test('a missing note is an error', () => assert.rejects(load('none.txt')));

test('a saved note can be loaded', async () => {
  save(file, 'milk');
  await sleep(20);
  assert.strictEqual(await load(file), 'milk');
});
