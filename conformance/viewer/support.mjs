// What the viewer's browser tests share. MINODE names the binary, and CHROMIUM a browser that is not on the PATH.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const MINODE = resolve(process.env.MINODE ?? join(ROOT, 'target/debug/minode'));
/** Long enough for a debug build on a loaded machine. */
const PATIENCE_MS = 120_000;

const scratch = mkdtempSync(join(tmpdir(), 'minode-viewer-'));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
  args: ['--disable-gpu', '--disable-quic'],
  timeout: PATIENCE_MS,
});
const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], offline: true });
context.setDefaultTimeout(PATIENCE_MS);
const tab = await context.newPage();
const pageErrors = [];
tab.on('pageerror', (error) => pageErrors.push(error.stack));

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
  assert.deepEqual(pageErrors, []);
});

/** Writes `files` to a new folder, and runs `minode COMMAND --json --html PAGE ...args` there. */
export function record(files, command, ...args) {
  const cwd = mkdtempSync(join(scratch, "a reader's "));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const path = `${cwd}.html`;
  const patience = command === 'explore' ? ['--time', '60m', '--run-timeout', '60s'] : ['--race-time', '10m'];
  const run = spawnSync(MINODE, [command, '--json', '--html', path, ...patience, ...args], { cwd, encoding: 'utf8', maxBuffer: Infinity });
  assert.ok(run.stdout.startsWith('{') && run.status !== 2, run.stderr);
  return { path, report: JSON.parse(run.stdout) };
}

/** Loads a recorded page, with `link` after its `#`. */
export async function open({ path }, link = '', size = { width: 1280, height: 800 }) {
  await tab.goto('about:blank');
  await tab.setViewportSize(size);
  await tab.goto(`${pathToFileURL(path)}#${link}`);
  return tab;
}

export function textOf(selector) {
  return tab.locator(selector).textContent();
}

export function textsOf(selector) {
  return tab.locator(selector).allTextContents();
}
