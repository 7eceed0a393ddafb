import { chromium } from 'playwright-core';
import { args, executablePath, readProduct, report, reuse, sandbox, urls } from './job.mjs';

const browser = await chromium.launch({ executablePath, args, chromiumSandbox: sandbox });
try {
  // browser.newPage() would make a context for each task, which is slower.
  const context = await browser.newContext();
  const shared = reuse ? await context.newPage() : null;
  for (const url of urls) {
    const page = shared ?? await context.newPage();
    await page.goto(url);
    report(await page.evaluate(readProduct));
    if (!shared) await page.close();
  }
} finally {
  await browser.close();
}
