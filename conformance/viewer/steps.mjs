import assert from 'node:assert/strict';
import { test } from 'node:test';
import { server } from './programs.mjs';
import { open, record, textOf, textsOf } from './support.mjs';

const explain = (source) => record({ 'a.cjs': source }, 'explain', '--virtual-time', '--once', 'a.cjs');
const stepThat = ({ report }, holds) => `step=${report.steps.findIndex(holds) + 1}`;
const printed = async () => (await textsOf('#output .text')).join('');

test('a script and its output are only ever text', async () => {
  const markup = '</script><img src=x onerror="document.title = 1">';
  const source = `// </script><script>document.title = 'broken'</script><!--\nconsole.log('${markup}');`;
  const page = await open(explain(source));
  assert.deepEqual(await textsOf('#source code'), source.split('\n'));
  assert.equal(await printed(), `${markup}\n`);
  assert.equal(await page.title(), 'a.cjs · minode explain');
});

test('the source panel follows the code that ran, and leads to the other files', async () => {
  const page = await open(server(), stepThat(server(), (step) => step.printed === 'serving /good\n'));
  assert.equal(await page.getByLabel('File').inputValue(), 'lib/server.cjs');
  assert.match(await textOf('#source .entered'), /function handleRequest/);
  const [line, panel] = [await page.locator('#source .entered').boundingBox(), await page.locator('#source').boundingBox()];
  assert.ok(line.y >= panel.y && line.y + line.height <= panel.y + panel.height);

  await page.getByLabel('File').selectOption('main.cjs');
  assert.match(await textOf('#source'), /^const http/);
  await page.locator('#why').getByText('lib/server.cjs:151', { exact: true }).click();
  assert.match(await textOf('#source .chosen'), /function handleRequest/);
});

test('a step shows what it threw, and where', async () => {
  await open(server(), stepThat(server(), (step) => step.error));
  assert.match(await textOf('#why .error'), /no such route lib\/server\.cjs:153$/);
  assert.match(await textOf('#source .threw'), /throw new TypeError/);
});

test('a step links to its cause and to what it caused, and the focus survives', async () => {
  const page = await open(explain('setTimeout(() => {\n  setImmediate(() => {});\n}, 100);'), 'step=2');
  await page.locator('.note', { hasText: 'Leads to' }).getByRole('button').click();
  assert.equal(await textOf('#counter'), 'step 3 of 3');
  assert.ok(await page.evaluate(() => document.activeElement.closest('#why') !== null));
  await page.locator('.note', { hasText: 'Caused by' }).getByRole('button').click();
  assert.equal(await textOf('#counter'), 'step 2 of 3');
  await page.locator('#timeline button').last().click();
  assert.equal(await textOf(':focus'), '3 setImmediate');
});

test('code from --eval is shown', async () => {
  for (const flags of [[], ['--input-type=module']]) {
    await open(record({}, 'explain', ...flags, '-e', 'setImmediate(() => console.log(1));'), 'step=99');
    assert.equal(await textOf('#source .ran code'), 'setImmediate(() => console.log(1));');
  }
});

test('timers from one line keep their delays and their order, also after unref', async () => {
  const page = await open(explain(`const timers = [300, 100, 200].map((delay) => setTimeout(() => {}, delay));
setTimeout(() => {}, 400);
setTimeout(() => {
  timers[2].unref();
}, 10);
setTimeout(() => {
  timers[2].ref();
}, 95);`), 'step=2');
  const waiting = ['setTimeout:1100 ms', 'setTimeout:1200 ms', 'setTimeout:1300 ms', 'setTimeout:2400 ms'];
  assert.deepEqual(await textsOf('.queue[data-family=timers] .chip'), ['setTimeout:695 ms', ...waiting]);
  assert.ok(!(await textsOf('#alive .chip')).includes(waiting[1]));
  await page.keyboard.press('ArrowRight');
  assert.deepEqual(await textsOf('.queue[data-family=timers] .chip'), waiting);
  assert.ok((await textsOf('#alive .chip')).includes(waiting[1]));
});

test('the output is what was printed, in its lines, and all of it can be reached', async () => {
  const recording = explain(`process.stdout.write('one, ');
setImmediate(() => { console.log('two\\n'); console.error('warning'); console.log('  three'); });
setImmediate(() => { for (let i = 0; i < 1000; i++) console.log(i); process.stdout.write('end'); });`);
  const page = await open(recording);
  assert.deepEqual(await textsOf('#output .text'), ['one, ']);
  await page.keyboard.press('ArrowRight');
  const lines = ['one, two\n', '\n', 'warning\n', '  three\n'];
  assert.deepEqual(await textsOf('#output .text'), lines);
  assert.deepEqual(await textsOf('#output .stderr'), ['warning\n']);
  await page.keyboard.press('End');
  await page.getByText('earlier lines').click();
  assert.equal(await printed(), [...lines, ...Array.from({ length: 1000 }, (_, index) => `${index}\n`), 'end'].join(''));
});

test('tooltips give whole durations, and one view has the whole run', async () => {
  const recording = explain(`for (let i = 0; i < 5; i++) require('crypto').pbkdf2('a', 'b', 20000, 8, 'sha1', () => {});
for (let i = 0; i < 40; i++) setImmediate(() => {});`);
  const { steps, jobs } = recording.report;
  const page = await open(recording);
  const waited = jobs.at(-1).startedMs - jobs.at(-1).queuedMs;
  const shown = Number.parseFloat(await page.locator('.block.waiting').last().getAttribute('title'));
  assert.ok(Math.abs(shown - waited) <= 0.5, `${shown} ms for ${waited} ms`);
  assert.ok(await page.locator('#timeline button').count() < steps.length);
  await page.keyboard.press('w');
  assert.equal(await page.locator('#timeline button').count(), steps.length);
});

test("the processor's samples name the busy function and its line", async () => {
  const source = `function spin() {
  for (const start = process.cpuUsage(); process.cpuUsage(start).user < 200_000;);
}
setImmediate(() => spin());`;
  await open(record({ 'a.cjs': source }, 'explain', '--once', 'a.cjs'), 'step=2');
  assert.ok((await textsOf('.block.sample')).includes('spin'));
  assert.match(await textOf('#why'), /Spent [\d,.]+ m?s at a\.cjs:2/);
  assert.match((await textsOf('#source li:has(.time)')).join(), /process\.cpuUsage/);
});
