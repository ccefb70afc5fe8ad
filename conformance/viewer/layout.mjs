import assert from 'node:assert/strict';
import { test } from 'node:test';
import { arrivals, server } from './programs.mjs';
import { open, record } from './support.mjs';

const SIZES = [{ width: 390, height: 720 }, { width: 1024, height: 768 }, { width: 1920, height: 1080 }];

/** Every queue and thread in use, from a file with a long name. */
const crowded = record({
  'a.cjs': "require('./src/services/background-jobs/schedule-everything.cjs');",
  'src/services/background-jobs/schedule-everything.cjs': `for (let i = 1; i < 20; i++) setTimeout(() => {}, i * 1000);
for (let i = 0; i < 9; i++) require('fs').readFile(__filename, () => console.log('x'.repeat(300)));
setImmediate(() => {}); process.nextTick(() => {}); queueMicrotask(() => {}); (async () => { await null; })();`,
}, 'explain', '--virtual-time', '--once', 'a.cjs');

/**
 * Runs in the page. Lists text that overlaps other text, is cut off where no scrolling reaches it, or leaves its
 * panel. The timeline's blocks are as wide as their time, and have their whole text in a tooltip.
 */
function findFaults() {
  const faults = [];
  const pieces = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data: text, parentElement: parent } = walker.currentNode;
    if (text.trim() === '' || !parent.checkVisibility() || parent.closest('.track, select')) continue;
    const range = new Range();
    range.selectNodeContents(walker.currentNode);
    for (const line of range.getClientRects()) {
      // Glyphs are lower than the box of their line, and a space at a line's end may hang over.
      let [top, bottom] = [line.top + 3, line.bottom - 3];
      const [left, right] = [line.left, line.right - (/\s/.test(text) ? parseFloat(getComputedStyle(parent).fontSize) : 0)];
      for (let box = parent; box && bottom > top && right > left; box = box.parentElement) {
        const { overflowY, display } = getComputedStyle(box);
        if (display === 'inline' || display === 'contents') continue;
        const edge = box.getBoundingClientRect();
        if (overflowY === 'auto') [top, bottom] = [Math.max(top, edge.top), Math.min(bottom, edge.bottom)];
        if (left < edge.left - 1 || right > edge.right + 1 || top < edge.top - 1 || bottom > edge.bottom + 1) {
          faults.push(`"${text}" leaves <${box.localName} ${box.id}${box.className}>`);
        }
      }
      if (bottom > top && right > left) pieces.push({ text, left, right, top, bottom });
    }
  }
  const overlap = (one, other) => one.left < other.right - 1 && other.left < one.right - 1 && one.top < other.bottom && other.top < one.bottom;
  pieces.forEach((one, index) => {
    for (const other of pieces.slice(0, index).filter((each) => overlap(one, each))) faults.push(`"${one.text}" overlaps "${other.text}"`);
  });
  if (document.documentElement.scrollWidth > innerWidth) faults.push('the page scrolls sideways');
  const source = document.getElementById('source');
  if (source.clientHeight < Math.min(source.scrollHeight, 100)) faults.push('the source has no room');
  return faults;
}

for (const size of SIZES) {
  test(`nothing overlaps or is cut off at ${size.width}×${size.height}`, async () => {
    const views = [
      [crowded, ['step=1', 'step=2', 'step=9&whole=on', 'step=1&quiz=on']],
      [server(), ['step=1', 'step=4', 'step=999']],
      [arrivals(), ['outcome=X&step=999', 'outcome=A&compare=X', 'outcome=B&quiz=on']],
    ];
    for (const [recording, links] of views) {
      for (const link of links) assert.deepEqual(await (await open(recording, link, size)).evaluate(findFaults), [], link);
    }
  });
}

test('empty panels give their room to the source', async () => {
  const areaOfSource = async (recording, link) => {
    const { width, height } = await (await open(recording, link)).locator('#source').boundingBox();
    return width * height;
  };
  const quiet = record({ 'a.cjs': 'setImmediate(() => {});' }, 'explain', '--virtual-time', 'a.cjs');
  assert.ok(await areaOfSource(quiet, 'step=1') > 1.5 * await areaOfSource(crowded, 'step=999'));
});
