const assert = require('assert');
const { test } = require('node:test');
const { load, save } = require('./notes.cjs');

const file = `${require('os').tmpdir()}/note.txt`;

test('a missing note is an error', () => assert.rejects(load('none.txt')));

test('a saved note can be loaded', async () => {
  await save(file, 'milk');
  assert.strictEqual(await load(file), 'milk');
});
