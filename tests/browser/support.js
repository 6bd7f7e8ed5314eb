// One server and one browser for all the tests, and a fresh visitor for each.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import axe from 'axe-core';
import { chromium } from 'playwright-core';

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const binary = process.env.FANORONA ?? fileURLToPath(new URL('../../target/debug/fanorona', import.meta.url));
const tables = mkdtempSync(join(tmpdir(), 'fanorona-'));
let server, browser;
export let origin;

function findChromium() {
  const paths = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  return process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail('put chromium on PATH, or name it in CHROMIUM');
}

// Sivy is left without tables, to show what the page says then.
before(async () => {
  for (const build of ['--board dimy --stones 5', '--board 5x3 --slice 3v5']) {
    execFileSync(binary, ['build', '--tables', tables, ...build.split(' ')], { stdio: 'pipe' });
  }
  server = spawn(binary, ['serve', '--port', '0', '--tables', tables], { stdio: ['ignore', 'pipe', 'ignore'] });
  const [line] = await once(createInterface(server.stdout), 'line', { signal: AbortSignal.timeout(30_000) });
  origin = line.match(/http:\S+/)[0];
  browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
});

after(async () => {
  await browser?.close();
  server?.kill();
  rmSync(tables, { recursive: true });
});

/** A test that also fails on an uncaught error, a breach of the policy, or a request to anywhere else. */
export function visit(name, query, body, options = DESKTOP) {
  test(name, async () => {
    const context = await browser.newContext({ locale: 'en', reducedMotion: 'reduce', ...options });
    const page = await context.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => request.url().includes(origin) || faults.push(request.url()));
    try {
      await page.goto(origin + query);
      await body(page);
      assert.deepEqual([...faults, ...(await page.locator('.failure p').allTextContents())], []);
    } finally {
      await context.close();
    }
  });
}

/** A point's button. With a state, such as `can move`, it is found only once the board is ready for it. */
export function point(page, name, state = '') {
  return page.locator(`[role=grid] [aria-label^="${name},"]${state && `[aria-label$="${state}"]`}`);
}

/** Chooses a stone and makes one step with it. */
export async function step(page, from, to) {
  await point(page, from, 'can move').click();
  await point(page, to, 'can be reached').click();
}

export function press(page, name) {
  return page.getByRole('button', { name, exact: true }).click();
}

export function sees(page, text) {
  return page.getByText(text).first().waitFor();
}

export function shows(page, fen) {
  return page.waitForFunction((wanted) => document.querySelector('.board title')?.textContent === wanted, fen);
}

/** The text of the file that a button saves. */
export async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
  return readFileSync(await download.path(), 'utf8');
}

/** Asserts that nothing sticks out sideways, and that axe finds no breach of WCAG 2.1 AA. */
export async function isUsable(page) {
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= page.viewportSize().width);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa'] }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
}
