import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { arrivals } from './programs.mjs';
import { open, record, textOf, textsOf } from './support.mjs';

test('the copied command replays each outcome from any folder', async () => {
  const source = `setTimeout(() => console.log('timer', process.argv.slice(2), globalThis.preloaded), 0);
setImmediate(() => console.log('immediate', require('fs').existsSync('preload.cjs')));`;
  const files = { 'my $app/a race.cjs': source, 'preload.cjs': 'globalThis.preloaded = true;' };
  const recording = record(files, 'explore', '-r', './preload.cjs', 'my $app/a race.cjs', 'it\'s "one" word', '', '*');
  const page = await open(recording);
  assert.equal(recording.report.outcomes.length, 2);
  for (const { name, stdout } of recording.report.outcomes) {
    await page.locator('#outcomes').getByText(name).click();
    await page.locator('#copy').click();
    await page.locator('#copy', { hasText: 'Copied' }).waitFor();
    const command = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(command, await textOf('#command'));
    assert.equal(spawnSync('sh', ['-c', command], { cwd: '/', encoding: 'utf8' }).stdout, stdout);
  }
});

test('the page says how an outcome fails, and whether the search was complete', async () => {
  const page = await open(arrivals());
  assert.match(await textOf('#search'), /^COMPLETE 24 outcomes/);
  assert.ok(await page.locator('#failure').isHidden());
  await page.keyboard.press('o');
  assert.match(await textOf('#failure'), /Error at results-by-order-of-arrival\.cjs:8: out of order/);
  await page.locator('#failure button').click();
  assert.match(await textOf('#why .error'), /out of order/);

  const source = 'for (let i = 0; i < 4; i++) require("fs").stat(".", () => console.log(i));';
  await open(record({ 'a.cjs': source }, 'explore', '--runs', '2', 'a.cjs'));
  assert.match(await textOf('#search'), /^INCOMPLETE .* there may be others: \w/);
});

test('a comparison starts at the first difference among callbacks from one line', async () => {
  const [first, ...others] = arrivals().report.outcomes;
  const page = await open(arrivals(), 'outcome=A&compare=B');
  for (const { name, stdout } of others) {
    await page.getByLabel('Compare with').selectOption({ label: `${name} ✗` });
    const [ours, theirs] = [first.stdout, stdout].map((text) => text.trim().split(','));
    const fork = ours.findIndex((call, index) => call !== theirs[index]);
    assert.match(await textOf('#compare-title'), new RegExp(`^First difference: step ${fork + 2}against`));
    assert.deepEqual(await textsOf('.fork .chip'), [ours, theirs].map((calls) => `fs.stat:4#${calls[fork]}`));
  }
});

test('a comparison says what it leaves out, and shows more', async () => {
  const source = `const ticks = (count) => { for (let i = 0; i < count; i++) process.nextTick(() => {}); };
ticks(5);
setTimeout(() => { console.log('timer'); ticks(10); }, 0);
setImmediate(() => console.log('immediate'));`;
  const page = await open(record({ 'a.cjs': source }, 'explore', 'a.cjs'), 'outcome=A&compare=B');
  assert.match((await textsOf('.branch'))[0], /4 earlier steps left out.*4 later steps left out/);
  await page.getByText('show more').first().click();
  assert.doesNotMatch(await textOf('#branches'), /later steps/);
});
