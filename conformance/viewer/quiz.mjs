import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open, record, textOf, textsOf } from './support.mjs';

/** Each callback has a line of its own, and `SAY` prints the number of that line. */
const RACES = {
  'two timers and an immediate': `setTimeout(() => SAY, 0);
setTimeout(() => SAY, 0);
setImmediate(() => SAY);
process.nextTick(() => SAY);
Promise.resolve().then(() => SAY);`,
  'two immediates and a timer': `setImmediate(() => SAY);
setImmediate(() => SAY);
setTimeout(() => SAY, 0);
setTimeout(() => SAY, 500);`,
  'three awaited calls': `const { stat } = require('fs/promises');
(async () => { await stat('.'); SAY; })();
(async () => { await stat('.'); SAY; })();
(async () => { await stat('.'); SAY; })();`,
  'a timer and an immediate after I/O': `require('fs').stat('.', () => { SAY;
  setTimeout(() => SAY, 0);
  setImmediate(() => SAY);
});`,
};

/** Runs in the page. Gives every answer to every question, and lists what the quiz says of each. */
function tryEveryAnswer() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const press = (key) => dispatchEvent(new KeyboardEvent('keydown', { key }));
  const counter = () => document.getElementById('counter').textContent;
  const answers = [];
  while (all('.choice').length > 0) {
    const [asked, printed] = [counter(), all('#output .text').map((line) => line.textContent).join('')];
    // An awaited call is a step before the one that prints. Its line has then begun, and no other can come between.
    const begun = all('#output .current').length === 0 ? all('.who .place')[0]?.textContent.slice(1) : undefined;
    for (let index = 0; ; index++) {
      const choices = all('.choice');
      const line = choices[index].querySelector('.place').textContent.slice(1);
      choices[index].click();
      answers.push({ printed, begun, line, verdict: all('#remark b')[0].className });
      if (index === choices.length - 1) break;
      while (counter() !== asked) press('ArrowLeft');
    }
  }
  return answers;
}

for (const [name, program] of Object.entries(RACES)) {
  test(`the quiz accepts just what explore finds: ${name}`, async () => {
    const source = program.split('\n').map((line, index) => line.replace('SAY', `console.log('${index + 1}')`)).join('\n');
    const recording = record({ 'race.cjs': source }, 'explore', 'race.cjs');
    const { complete, outcomes } = recording.report;
    assert.ok(complete);
    for (const outcome of outcomes) {
      const answers = await (await open(recording, `outcome=${outcome.name}&quiz=on`)).evaluate(tryEveryAnswer);
      assert.ok(answers.length >= 2);
      for (const { printed, begun, line, verdict } of answers) {
        const isPossible = (begun ?? line) === line && outcomes.some(({ stdout }) => stdout.startsWith(`${printed}${line}\n`));
        const right = outcome.stdout.startsWith(`${printed}${line}\n`) ? 'ran' : 'could';
        assert.equal(verdict, isPossible ? right : 'wrong', `line ${line} after ${JSON.stringify(printed)} in ${outcome.name}`);
      }
    }
  });
}

test('the quiz hides what comes next, scores a question once, and skips those with one choice', async () => {
  const source = `setTimeout(() => console.log('timer'), 500);
process.nextTick(() => console.log('tick'));
setImmediate(() => console.log('immediate'));`;
  const page = await open(record({ 'a.cjs': source }, 'explain', '--virtual-time', 'a.cjs'), 'quiz=on');
  assert.deepEqual(await textsOf('.choice'), ['1setTimeout:1500 ms', '2process.nextTick:2', '3setImmediate:3']);
  assert.ok(await page.locator('#queues').isHidden());
  assert.doesNotMatch(await textOf('#why') + await textOf('#timeline'), /nextTick|Leads to/);

  await page.keyboard.press('1');
  assert.match(await textOf('#remark'), /^✗ Not setTimeout :1\. Step 2 was process\.nextTick :2/);
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('2');
  assert.equal(await textOf('#score'), '0 of 1 right');

  await page.keyboard.press('2');
  assert.deepEqual([await textOf('#score'), await textOf('#counter')], ['1 of 2 right', 'step 4 of 4']);
});

test('the quiz offers every waiting callback, however many', async () => {
  const source = Array.from({ length: 14 }, (_, index) => `setTimeout(() => {}, ${1400 - 100 * index});`).join('\n');
  const page = await open(record({ 'a.cjs': source }, 'explain', '--virtual-time', 'a.cjs'), 'quiz=on');
  assert.equal(await page.locator('.choice').count(), 14);
  await page.locator('.choice').last().click();
  assert.equal(await textOf('#score'), '1 of 1 right');
});

test('the quiz marks no answer wrong where the order was not decided', async () => {
  const source = 'setTimeout(() => {}, 500);\nsetImmediate(() => {});';
  const page = await open(record({ 'a.cjs': source }, 'explain', '--virtual-time', '--once', 'a.cjs'), 'quiz=on');
  await page.keyboard.press('1');
  assert.match(await textOf('#remark'), /^Not scored/);
  await page.keyboard.press('ArrowLeft');
  assert.deepEqual([await textOf('#score'), await textOf('.badge')], ['0 of 0 right', 'Order unknown']);
});
