// Playwright is the oracle: a body must give under Feedwright, in both modes, what it gives there. Run it with `make oracle`.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import process from 'node:process';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { chromium } from 'playwright-core';
import { cases } from './cases.mjs';
import { startSite } from './site.mjs';

const binary = fileURLToPath(new URL('../../bin/feedwright', import.meta.url));
const folder = await mkdtemp(join(tmpdir(), 'oracle-'));

/** A failed task also prints its report. */
async function feedwright(...args) {
  const options = { cwd: folder, env: { ...process.env, FEEDWRIGHT_HOME: folder } };
  return JSON.parse((await promisify(execFile)(binary, [...args, '--json'], options).catch((failed) => failed)).stdout);
}

const site = await startSite(), { port } = site.address();
const [, executablePath] = (await feedwright('doctor')).checks.find(({ name }) => name === 'browser').detail.split(' at ');
const browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid?.() !== 0 });
after(() => Promise.all([browser.close(), site.close(), rm(folder, { recursive: true })]));

async function underPlaywright(url, body) {
  const page = await browser.newPage();
  try {
    await page.goto(url);
    return await body({ page, expect: expect.configure({ timeout: 10_000 }) });
  } finally {
    await page.close();
  }
}

async function underFeedwright(url, body, mode) {
  await writeFile(join(folder, 'case.user.js'), `// ==UserScript==
// @name Case
// @match http://127.0.0.1/*
// @match http://localhost/*
// @sellerfeeds-entry-url ${url}
// @sellerfeeds-execution-mode ${mode}
// ==/UserScript==
SellerFeeds.onTask(async () => ({ data: await ({ ${body} }).body(Feedwright) }));`);
  const report = await feedwright('run', 'case.user.js');
  assert.equal(report.status, 'succeeded', report.error?.message);
  return report.data;
}

for (const { name, at, body, leaves } of cases) {
  test(name, async (t) => {
    const url = `http://127.0.0.1:${port}/${at}.html`, expected = await underPlaywright(url, body);
    for (const mode of leaves ? ['driver'] : ['driver', 'page']) {
      await t.test(`${mode} mode`, async () => assert.deepEqual(await underFeedwright(url, body, mode), expected));
    }
  });
}
